<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Precise</kind>
    <level>Error</level>
    <who>
      <threadIdx>
        <x>232</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>3</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <text>Invalid __global__ read of size 4 bytes is out of bounds</text>
      <space>__global__</space>
      <size>4</size>
      <direction>read</direction>
      <error>out of bounds</error>
      <address>0x7f0e46800fa0</address>
    </what>
    <where>
      <func>twice</func>
      <path>/cache/extensions/twice/cuda.cu</path>
      <line>7</line>
      <pc>0xb0</pc>
    </where>
    <hostStack>
      <saveLocation>kernel launch time</saveLocation>
      <frame>
        <pc>0x1376c</pc>
        <module>/env/lib/python3.12/site-packages/torch/lib/../../nvidia/cu13/lib/libcudart.so.13</module>
      </frame>
      <frame>
        <func>cudaLaunchKernel</func>
        <pc>0x745b7</pc>
        <module>/env/lib/python3.12/site-packages/torch/lib/../../nvidia/cu13/lib/libcudart.so.13</module>
      </frame>
      <frame>
        <func>__cudaLaunchKernel_helper</func>
        <pc>0x84ed6</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>__device_stub__Z5twicePfi</func>
        <pc>0x851d1</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>twice</func>
        <pc>0x85252</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>go</func>
        <pc>0x84f8f</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>void std::__invoke_impl&lt;void, void </func>
        <pc>0x76698</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>std::__invoke_result&lt;void </func>
        <pc>0x6f9d0</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>std::invoke_result&lt;void </func>
        <pc>0x67e3e</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>torch::detail::wrap_pybind_function_impl_&lt;void  const</func>
        <pc>0x5f615</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>void pybind11::detail::argument_loader&lt;at::Tensor, int&gt;::call_impl&lt;void, torch::detail::wrap_pybind_function_impl_&lt;void  &amp;&amp;</func>
        <pc>0x810d1</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>std::enable_if&lt;std::is_void&lt;void&gt;::value, pybind11::detail::void_type&gt;::type pybind11::detail::argument_loader&lt;at::Tensor, int&gt;::call&lt;void, pybind11::detail::void_type, torch::detail::wrap_pybind_function_impl_&lt;void  &amp;&amp;</func>
        <pc>0x7cbe9</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>pybind11::cpp_function::initialize&lt;torch::detail::wrap_pybind_function_impl_&lt;void  const</func>
        <pc>0x76834</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>pybind11::cpp_function::initialize&lt;torch::detail::wrap_pybind_function_impl_&lt;void </func>
        <pc>0x76a7b</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>pybind11::cpp_function::dispatcher</func>
        <pc>0x5d2e1</pc>
        <module>/cache/extensions/twice/twice.so</module>
      </frame>
      <frame>
        <func>&lt;module&gt;</func>
        <path>/src/inline.py</path>
        <line>22</line>
      </frame>
    </hostStack>
  </record>
</ComputeSanitizerOutput>

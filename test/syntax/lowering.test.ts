import { beforeAll, describe, expect, it } from "vitest";
import { createReader, type Reader } from "../../server/src/syntax/reader";
import { readText, showBody, showDeclaration } from "./reading";

let reader: Reader;
beforeAll(async () => {
  reader = await createReader();
});

describe("reads comparisons that look like templates", () => {
  it.each([
    ["r = i < n && j > (m-1);", "(r = ((i < n) && (j > (m - 1))));"],
    ["r = x < w || y > -1;", "(r = ((x < w) || (y > (-1))));"],
    ["r = i < n >> 1;", "(r = (i < (n >> 1)));"],
    ["f(a < b, c > d);", "f((a < b), (c > d));"],
    ["r = threadIdx.x < n && threadIdx.y > (m);", "(r = ((threadIdx.x < n) && (threadIdx.y > m)));"],
    ["r = a < b ? c : d > (e);", "(r = ((a < b) ? c : (d > e)));"],
    ["r = std::is_same<T, float>::value && N < 4;", "(r = (std::is_same<T, float>::value && (N < 4)));"],
    ["r = max<int>(a, b) + s.template get<0>();", "(r = (max<int>(a, b) + s.get<=0>()));"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("tells casts from parentheses", () => {
  it.each([
    ["r = (a) && (b);", "(r = (a && b));"],
    ["r = (a[i]) * (b[j]) - (f(x)) - 1;", "(r = (((a[i] * b[j]) - f(x)) - 1));"],
    ["r = (size_t)n * m;", "(r = (cast<size_t>(n) * m));"],
    [
      "f((T*)q, (void**)&p, (uint)-1, (A)(B)c);",
      "f(cast<T*>(q), cast<void**>((&p)), cast<uint>((-1)), cast<A>(cast<B>(c)));",
    ],
    ["r = half(x) + float(x) * 2 + unsigned(y);", "(r = ((half(x) + (cast<float>(x) * 2)) + cast<unsigned int>(y)));"],
    ["r = table[i](x) + 1;", "(r = (table[i](x) + 1));"],
    ["r = (float((a))) & b; q = (float (*)[4])&c;", "(r = (cast<float>(a) & b)); (q = cast<[4]{float}*>((&c)));"],
    ["r = reinterpret_cast<const float4*>(p)[0].x;", "(r = cast<const float4*>(p)[0].x);"],
    [
      "r = sizeof(x) * n + sizeof(a[0]) + sizeof(long unsigned int) * 2;",
      "(r = (((sizeof(x) * n) + sizeof(=a[0])) + (sizeof(unsigned long) * 2)));",
    ],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("groups operators as C++ does", () => {
  it.each([
    ["*p++ = -q++->x;", "((*(p++)) = (-(q++)->x));"],
    ["r = (a ? b : c = d);", "(r = (a ? b : (c = d)));"],
    ["r = not a and b;", "(r = ((!a) && b));"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("reads launches", () => {
  it.each([
    ["k<T, 4><<<g, b>>>(x);", "k<T, =4> <<<g, b>>>(x);"],
    ["k << <g, b >> > (x);", "k <<<g, b>>>(x);"],
    ["ns::k<A<B>><<<n >> 1, dim3(1, 2), 0, s>>>();", "ns::k<A<B>> <<<(n >> 1), dim3(1, 2), 0, s>>>();"],
    ["k<<<{1, 2}, threads<T>>>>(x);", "k <<<{1, 2}, threads<T>>>>(x);"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("reads declarations in a body", () => {
  it.each([
    ["a * b;", "b: a*;"],
    ["int n; n * m;", "n: int; (n * m);"],
    ["dim3 grid(a, b), block(16);", "grid: dim3(a, b); block: dim3(16);"],
    ["T x(n * m);", "x: T((n * m));"],
    ["float (*t)[16] = (float (*)[16])s;", "t: [16]{float}* = cast<[16]{float}*>(s);"],
    ["extern __shared__ __align__(16) float s[];", "extern shared s: []{float};"],
    ["__shared__ volatile int a[2][N + 1], *b;", "shared a: [2]{[(N + 1)]{volatile int}}; shared b: volatile int*;"],
    [
      "const float* __restrict__ a; float* const b = c; constexpr int k = 1;",
      "a: const float*; constant b: float* = c; constant k: int = 1;",
    ],
    ["typename T::template X<4>::type v{1};", "v: T::X<=4>::type = {1};"],
    [
      "enum { A, B = 4, C };",
      "static constant A: int = 0; static constant B: int = 4; static constant C: int = (4 + 1);",
    ],
    ["typedef float V[4]; using W = V*;", "alias V = [4]{float}; alias W = V*;"],
    ["auto [a, b] = f(c);", "a: auto = unknown(f c); b: auto = unknown(f c);"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("reads other expressions", () => {
  it.each([
    ["p = new T*[n]; q = new (buffer) T(1); delete[] p;", "(p = new() T*[n]()); (q = new(buffer) T[](1)); delete(p);"],
    ["s = (Shape){1, 2}; s = Shape{.x = 1};", "(s = Shape{1, 2}); (s = Shape{.x = 1});"],
    [
      "auto l = [=] __device__ (int i) mutable -> float { return i; };",
      "l: auto = device (i: int;): float {return i;};",
    ],
    ['f(\'a\', 0x10, 1\'000, 1.5f, true, NULL, "a" "b");', "f(97, 16, 1000, 1.5, 1, null, string);"],
    ["r = a ? b : throw E(c);", "(r = (a ? b : unknown(E c)));"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("reads statements", () => {
  it.each([
    [
      "for (int i = 0, j = 1; i < n; i++, j--) continue;",
      "loop (i: int = 0; j: int = 1; (i < n); ((i++) , (j--))) continue;",
    ],
    ["do x++; while (x < 3);", "do (; (x < 3); ) (x++);"],
    ["for (const auto& x : v) ;", "each x: auto&; of v {}"],
    ["switch (x) { case 1: case A::B: f(); break; default: g(); }", "switch x {1:  | A::B: f(); break; | : g();}"],
    ["if (int x = f()) g(); else if constexpr (N > 1) h();", "if x: int = f(); x g(); else if (N > 1) h();"],
    ["goto done; done: return;", "goto done; label done; return ;"],
    ["try { throw X(1); } catch (const E& e) { h(); } catch (...) {}", "try {throw;} catch {h();} catch {}"],
    ['asm volatile("mov %0, " "%1;" : "=r"(a), "+f"(b[0]) : "r"(c) : "memory");', "asm(mov %0, %1; : a, b[0] : c);"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("reads past unknown macros", () => {
  it.each([
    ["FOR_EACH(i, n) { a[i] = 0; }", "loop (; unknown(i n); ) {(a[i] = 0);}"],
    ["CHECK(x)\nint y;\nLAST(z)", "CHECK(x); y: int; LAST(z);"],
    ["UNROLL for (;;) {}", "loop (; ; ) {}"],
    ["DISPATCH(float, +, x);", "DISPATCH(float, +, x);"],
    ['printf("%" PRId64 "\\n", x);', "printf(string, x);"],
  ])("%j", (code, tree) => {
    expect(showBody(reader, code)).toBe(tree);
  });
});

describe("reads top-level declarations", () => {
  it.each([
    [
      "template <typename T, int N = 4, class... A> __global__ void __launch_bounds__(N * 32, 2) k(const T* a, int = 3, A... r) {}",
      "global <T, N: int or =4, ...A>k(a: const T*; : int = 3;...): void bounds (N * 32) {}",
    ],
    [
      "template <> __global__ void k<float, 2>(const __grid_constant__ P p) {} template __global__ void k<int>(int);",
      "global <>k<float, =2>(constant p: const P;): void {}",
    ],
    [
      'namespace a::b { inline namespace v1 { extern "C" { __constant__ int x[2]; } } void S::f(void); } __managed__ int y;',
      "constant a::b::x: [2]{int}; host a::b::S::f(): void; managed y: int;",
    ],
    [
      "static __forceinline__ __host__ __device__ auto f(V v = {}) noexcept -> int { return 1; }",
      "static host-device f(v: V = {};): int {return 1;}",
    ],
    [
      "struct __align__(16) S final : public B<int> { S(int n) : p(n), q{1} {}; ~S(); private: int p[2], z = 1; };",
      "record S aligned 16 : B<int> {host S::S(n: int;): void p(n) q(1) {} host S::~S(): void; S::p: [2]{int}; S::z: int = 1;}",
    ],
    [
      "struct V { float& operator[](int i) const; operator bool(); union { int u; }; static_assert(true); };",
      "record V {host V::operator[](i: int;): float&; host V::operator bool(): bool; V::: record ;}",
    ],
    [
      "template <class R> R P<R>::operator()() { return 1; } A::A() : x{1} {} int y;",
      "host <R>P::operator()(): R {return 1;} host A::A(): void x(1) {} y: int;",
    ],
    [
      "typedef struct { int a : 3; } B; struct C { virtual void f() = 0; };",
      "alias B = record ; opaque record C {host C::f(): void;}",
    ],
    [
      "#pragma pack(push, 1)\nstruct A { char c; };\n#pragma pack(pop)\nstruct B { char c; };",
      "opaque record A {A::c: char;} record B {B::c: char;}",
    ],
    [
      "enum class E : uint8_t { A, B };",
      "alias E = uint8_t; static constant E::A: uint8_t = 0; static constant E::B: uint8_t = 1;",
    ],
    [
      "TEST(a, b) { g(); } REGISTER(x, float)\nEXPORT void CALLBACK h() {} API T* p(); class API K {};",
      "host TEST(): void {g();} host h(): void {} host p(): T*; opaque record K {}",
    ],
    [
      "typedef float real; void f() { g((real)-x, (other)-x); }",
      "alias real = float; host f(): void {g(cast<real>((-x)), (other - x));}",
    ],
    [
      "const int W = 4; const dim3 block(W, W); Foo declared(Bar);",
      "constant W: const int = 4; constant block: const dim3(W, W); host declared(: Bar;): Foo;",
    ],
    [
      "struct Shared { __device__ operator T*() { return p; } operator const T&() const; };",
      "record Shared {device Shared::operator T *(): T* {return p;} host Shared::operator const T &(): const T&;}",
    ],
  ])("%j", (code, tree) => {
    expect(readText(reader, code).declarations.map(showDeclaration).join(" ")).toBe(tree);
  });
});

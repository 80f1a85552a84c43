// Each form of each instruction that is compared with a GPU. Braces multiply out, as in a shell.
// A signature is the result's type and then each operand's: a pool of operands.h, a PTX type, `p` for a predicate,
// `T` for the form's last type, `D` for its first, and `W` for twice `T`.

const INTEGERS = "{s,u}{16,32,64}";
const ROUNDINGS = "{rn,rz,rm,rp}";
const WHOLE = "{rni,rzi,rmi,rpi}";
const FLOAT_TESTS = "{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}";

/** [forms, signature, the text where it is more than the form and its operands; `@` stands for the form] */
export const FORMS = [
  [`{add,sub,min,max,div,rem,mul.lo,mul.hi}.${INTEGERS} {add,sub}.sat.s32 mul24.{lo,hi}.{s,u}32`, "T T T"],
  [`{mad.lo,mad.hi,sad}.${INTEGERS} mad24.{lo,hi}.{s,u}32 {mad,mad24}.hi.sat.s32`, "T T T T"],
  ["mul.wide.{s,u}{16,32}", "W T T"],
  ["mad.wide.{s,u}{16,32}", "W T T W"],
  ["{abs,neg}.s{16,32,64} {not,cnot}.b{16,32,64} brev.b{32,64}", "T T"],
  ["{dp4a,dp2a.lo,dp2a.hi}.{s,u}32.{s,u}32", "T T T T"],
  ["addc{,.cc}.u{32,64}", "T T T T", "{ .reg .$T x; add.cc.$T x, %1, %2; @ x, %3, %2; addc.$T %0, x, 0; }"],
  ["subc{,.cc}.u{32,64}", "T T T T", "{ .reg .$T x; sub.cc.$T x, %1, %2; @ x, %3, %2; subc.$T %0, x, 0; }"],
  [
    "madc.{lo,hi}.cc.u{32,64}",
    "T T T T",
    "{ .reg .$T x; mad.lo.cc.$T x, %1, %2, %3; @ x, %1, %2, x; addc.$T %0, x, 0; }",
  ],
  ["{and,or,xor}.b{16,32,64}", "T T T"],
  ["{and,or,xor}.pred", "p p p"],
  ["{popc,clz}.b{32,64} bfind{,.shiftamt}.{s,u}{32,64}", "u32 T"],
  [`shl.b{16,32,64} shr.${INTEGERS} szext.{clamp,wrap}.{s,u}32`, "T T count"],
  ["shf.{l,r}.{clamp,wrap}.b32", "T T T count"],
  [
    "bfe.{s,u}{32,64}",
    "T T count count",
    "{ .reg .b32 x, y; and.b32 x, %2, 255; and.b32 y, %3, 255; @ %0, %1, x, y; }",
  ],
  [
    "bfi.b{32,64}",
    "T T T count count",
    "{ .reg .b32 x, y; and.b32 x, %3, 255; and.b32 y, %4, 255; @ %0, %1, %2, x, y; }",
  ],
  ["bmsk.{clamp,wrap}.b32", "T count count"],
  [
    "fns.b32",
    "T T count count",
    "{ .reg .b32 x, y; and.b32 x, %2, 31; and.b32 y, %3, 15; sub.s32 y, y, 8; @ %0, %1, x, y; }",
  ],
  ["prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", "T T T T"],
  ["lop3.b32", "T T T T", "@ %0, %1, %2, %3, 0x6a;"],
  ["{vadd,vsub,vavrg,vabsdiff,vmin,vmax}{2,4}.{s32.s32.s32,u32.u32.u32,s32.u32.s32}{,.sat,.add}", "T T T T"],
  ["vset{2,4}.{s32.s32,u32.u32}.{eq,lt,ge}{,.add}", "T T T T"],
  ["{vadd,vsub,vabsdiff,vmin,vmax}.{s32.s32.s32,u32.u32.u32}", "T T T"],

  [
    `{add,sub,mul,div}.${ROUNDINGS}.{f32,ftz.f32,f64} {add,mul}.rn.sat.f32 {min,max}{,.ftz,.NaN}.f32 {min,max}.f64`,
    "T T T",
  ],
  ["copysign.f{32,64} div.{approx,full}{,.ftz}.f32", "T T T"],
  [`fma.${ROUNDINGS}.{f32,ftz.f32,f64} fma.rn.sat.f32 mad.rn.f{32,64}`, "T T T T"],
  ["{add,sub}.f{32,64}", "T T T T", "{ .reg .$T x; mul.$T x, %1, %2; @ %0, %3, x; }"],
  [`{rcp,sqrt}.${ROUNDINGS}.{f32,ftz.f32,f64} {abs,neg}.{f32,ftz.f32,f64}`, "T T"],
  ["{rcp,sqrt,rsqrt,lg2,ex2}.approx{,.ftz}.f32 tanh.approx.f32 {rcp,rsqrt}.approx.ftz.f64 rsqrt.approx.f64", "T T"],
  ["{sin,cos}.approx.f32", "T tamef32"],
  ["testp.{finite,infinite,number,notanumber,normal,subnormal}.f{32,64}", "p T"],
  ["{add,sub,mul}.rn{,.ftz,.sat}.f16{,x2} {min,max}{,.NaN}.{f16,bf16}{,x2}", "T T T"],
  ["fma.rn{,.relu}.{f16,bf16}{,x2} fma.rn.{ftz,sat}.f16{,x2}", "T T T T"],
  ["{abs,neg}.{f16,bf16}{,x2} {ex2,tanh}.approx.f16", "T T"],

  [
    `setp.{eq,ne,lt,le,gt,ge}.${INTEGERS} setp.{lo,ls,hi,hs}.u32 setp.${FLOAT_TESTS}.f{16,32,64} setp.{eq,lt}.ftz.f32`,
    "p T T",
  ],
  ["setp.lt.{and,or,xor}.s32", "p T T p"],
  [
    "setp.lt.f16x2 setp.lt.s32",
    "u32 T T",
    "{ .reg .pred p, q; @ p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }",
  ],
  ["set.{lt,ne}.{u32,f32}.{s32,u64,f32,f64} set.{lt,neu}.{f16.f16,f16x2.f16x2,u32.f16x2,u32.f16}", "D T T"],
  ["selp.{b16,b32,b64,f32}", "T T T p"],
  ["slct.b{32,64}.{s32,f32} slct.ftz.b32.f32", "D D D T"],

  [
    "cvt.{s,u}{8,16,32,64}.{s,u}{8,32,64} cvt.sat.{s8,u8,s16,u16}.{s,u}{32,64} cvt.sat.{s32.u32,u32.s32,s32.s64,u32.s64,s64.u64,u64.s64}",
    "D T",
  ],
  [
    `cvt.${ROUNDINGS}.f{16,32,64}.{s,u}{32,64} cvt.rn.f{16,32}.{s,u}{8,16} cvt.${WHOLE}.{s,u}{32,64}.f{16,32,64} cvt.rzi.{s,u}{8,16}.f{16,32,64}`,
    "D T",
  ],
  [
    `cvt.${WHOLE}.{f16.f16,f32.f32,ftz.f32.f32,f64.f64,ftz.s32.f32} cvt.${ROUNDINGS}.{f16.f32,f16.f64,f32.f64,ftz.f32.f64}`,
    "D T",
  ],
  [
    "cvt.{f32.f16,f64.f16,f64.f32,ftz.f64.f32,sat.f32.f32,ftz.f32.f32,rn.sat.f16.f32,rna.tf32.f32} cvt.{rn,rz}{,.relu}.bf16.f32 cvt.rn.relu.f16.f32",
    "D T",
  ],
  ["cvt.{rn,rz}{,.relu}.{f16x2,bf16x2}.f32", "D T T"],
  ["cvt.pack.sat.{s,u}16.s32", "u32 T T"],
  ["cvt.pack.sat.{s,u}{8,4}.s32.b32", "u32 T T T"],

  [
    "shfl.sync.{up,down,bfly,idx}.b32",
    "T T count i32",
    "{ .reg .pred p; .reg .b32 c; and.b32 c, %3, 0x1f1f; @ %0|p, %1, %2, c, -1; @p not.b32 %0, %0; }",
  ],
  ["vote.sync.ballot.b32", "T p", "@ %0, %1, -1;"],
  ["vote.sync.{all,any,uni}.pred", "p i32", "{ .reg .pred x; setp.ne.u32 x, %1, 0; @ %0, x, -1; }"],
  [
    "match.{any,all}.sync.b{32,64} redux.sync.{add,min,max}.{s,u}32 redux.sync.{and,or,xor}.b32",
    "u32 T",
    "@ %0, %1, -1;",
  ],
  ["movmatrix.sync.aligned.m8n8.trans.b16", "u32 u32"],
];

/** Each is applied to a word of global and of shared memory, which is then read. */
export const ATOMICS = [
  ["add.{u32,s32,u64,f32,f64} add.noftz.f16{,x2} {min,max}.{s,u}{32,64} {and,or,xor,exch}.b{32,64} {inc,dec}.u32", 1],
  ["cas.b{16,32,64}", 2],
];

/** [forms, the pools of a and b and of c, the registers of d, a, b and c] */
export const PRODUCTS = [
  ["m16n8k16.row.col.f32.f16.f16.f32", "tamef16x2 tamef32", [4, 4, 2, 4]],
  ["m16n8k16.row.col.f16.f16.f16.f16", "tamef16x2 tamef16x2", [2, 4, 2, 2]],
  ["m16n8k8.row.col.f32.f16.f16.f32", "f16x2 f32", [4, 2, 1, 4]],
  ["m16n8k16.row.col.f32.bf16.bf16.f32", "tamebf16x2 tamef32", [4, 4, 2, 4]],
  ["m16n8k8.row.col.f32.tf32.tf32.f32", "tamef32 tamef32", [4, 4, 2, 4]],
  ["m16n8k4.row.col.f32.tf32.tf32.f32", "tamef32 tamef32", [4, 2, 1, 4]],
  ["m8n8k4.row.col.f64.f64.f64.f64", "tamef64 tamef64", [2, 1, 1, 2]],
  ["m8n8k16.row.col{,.satfinite}.s32.{s8.s8,u8.s8}.s32 m8n8k32.row.col.s32.s4.u4.s32", "i32 i32", [2, 1, 1, 2]],
  ["m16n8k16.row.col.s32.s8.u8.s32", "i32 i32", [4, 2, 1, 4]],
  ["m16n8k32.row.col.s32.s8.s8.s32 m16n8k64.row.col.s32.s4.s4.s32", "i32 i32", [4, 4, 2, 4]],
  ["m8n8k128.row.col.s32.b1.b1.s32.{and,xor}.popc", "i32 i32", [2, 1, 1, 2]],
];

"""Print kernels of random inline PTX, most of it malformed. Usage: random_ptx.py SEED KERNELS"""
import random
import sys

OPCODES = """add.s32 add.u64 sub.s16 mul.wide.u32 mad.lo.s32 mad.wide.s64 div.s32 rem.u32 shl.b64
shr.s32 and.pred not.b32 not.pred min.u8 mov.b32 mov.b64 mov.pred mov.b128 cvt.u32.u64 cvt.f32.s32
cvta.shared.u64 setp.lt.u32 setp.eq.b64 selp.b32 selp.pred mapa.u64 mapa.shared::cluster.u32 bra
exit trap ld.shared.b32 ld.acquire.gpu.v2.u64 ld.pred ld.b128 st.shared.f32 st.release.sys.v4.b32
atom.add.u32 atom.cas.b128 red.add.f16x2 cp.async.ca cp.async.cg.L2::cache_hint cp.async.wait_all
cp.async.commit_group cp.async.wait_group cp.async.bulk cp.async.bulk.wait_group.read
cp.async.bulk.mbarrier::complete_tx::bytes cp.reduce.async.bulk cp.async.bulk.tensor.2d
cp.async.bulk.tensor.mbarrier::complete_tx::bytes.multicast::cluster st.async.b32
cp.async.bulk.mbarrier::complete_tx::bytes.multicast::cluster cp.async.mbarrier.arrive.noinc
ldmatrix.m8n8.x4 stmatrix.m8n8.x1 wgmma.mma_async wgmma.fence wgmma.wait_group fence.proxy.async
shfl.sync.idx.b32 shfl.sync.bfly.b32 vote.sync.ballot.b32 elect.sync mma.sync bar.warp.sync bar.sync
bar.arrive barrier.sync bar.red.popc.u32 barrier.cluster.arrive barrier.cluster.wait mbarrier.init
mbarrier.arrive mbarrier.arrive_drop mbarrier.arrive.expect_tx mbarrier.complete_tx
mbarrier.try_wait mbarrier.try_wait.parity griddepcontrol.wait frobnicate""".split()
VALUES = """%0 %1 %2 %3 %4 %5 %6 p r _ 0 1 2 32 64 -1 0x7fffffffffffffff 0f3F800000 %%tid.x
%%laneid %%cluster_ctarank %%clock !p -%0 L""".split()
dice = random.Random(int(sys.argv[1]))


def operand():
    one, other = dice.choices(VALUES, k=2)
    return dice.choice([one, one, one, one, "[%3]", "[%3]", "[%4]", f"[{one}]", f"[%3+{one}]",
                        f"{{{one},{other}}}", f"{one}|{other}", f"{one}+{other}",
                        f"[%4,{{{one}}}]"])


def operation():
    start = dice.choice([""] * 6 + ["@p ", "@!p ", "@%0 ", "@%3 ", "L: "])
    operands = ", ".join(operand() for _ in range(dice.randrange(6)))
    return f"{start}{dice.choice(OPCODES)} {operands};"


for kernel in range(int(sys.argv[2])):
    print(f"__global__ void __cluster_dims__(2, 1, 1) k{kernel}(int *data, int n) {{")
    print("__shared__ int tile[64]; int a = threadIdx.x; long b = n; float c = 0;")
    print('if (a == 0) asm volatile("mbarrier.init.b64 [%0], 64;" :: "l"(tile)); __syncthreads();')
    for _ in range(3):
        text = " ".join(operation() for _ in range(dice.randint(1, 3)))
        print(dice.choice(["", "", "if (a < 40)", "for (int k = 0; k < n; ++k)"]),
              f'asm volatile("{{ .reg .pred p; .reg .b32 r; {text} }}" : "+r"(a), "+l"(b), "=f"(c)',
              ': "r"((unsigned)__cvta_generic_to_shared(tile)), "l"(data), "r"(n), "n"(16));')
    print(f"data[a] = tile[b] + c; }} void run{kernel}(int *data, int n)",
          f"{{ k{kernel}<<<2, 64>>>(data, n); }}")

#include "cuda/Instructions.h"

#include "cuda/Library.h"

#include <map>

namespace warplint {

const std::vector<InstructionRow> &instructionRows() {
  using enum Instruction;
  static const std::vector<InstructionRow> rows{
      {"{add,addc,sub,subc,mul,mad,madc,mul24,mad24,sad,div,rem,abs,neg,min,max,fma}", Compute},
      {"{rcp,sqrt,rsqrt,sin,cos,lg2,ex2,tanh,copysign,testp,dp4a,dp2a}", Compute},
      {"{and,or,xor,not,cnot,lop3,shf,shl,shr,popc,clz,bfind,fns,brev,bfe,bfi,szext,bmsk}",
       Compute},
      {"{mov,prmt,cvt,cvta,mapa,isspacep,set,setp,selp,slct,activemask,nanosleep,createpolicy}",
       Compute},
      {"v{{add,sub,absdiff,min,max,set}{,2,4},avrg{2,4},shl,shr,mad}", Compute},
      {"bra", Branch},
      {"{prefetch{,u},cp.async.bulk.prefetch,applypriority,setmaxnreg,pmevent,mbarrier.inval}",
       Hint},
      {"{ld,ldu}", Load},
      {"st", Store},
      {"atom", Atomic},
      {"red", Reduction},
      {"st.bulk", Unlisted},
      {"exit", Exit},
      {"trap", Trap},
      {"cp.async.{ca,cg}", CopyAsync},
      {"cp{,.reduce}.async.bulk", CopyBulk},
      {"cp{,.reduce}.async.bulk.tensor", CopyTensor},
      {"{st,red}.async", StoreAsync},
      {"{cp.async{,.bulk},wgmma}.commit_group", Commit},
      {"{cp.async{,.bulk},wgmma}.wait_group", WaitForBatches},
      {"cp.async.wait_all", WaitForAllCopies},
      {"ldmatrix", LoadMatrix},
      {"stmatrix", StoreMatrix},
      {"wgmma.mma_async", MultiplyAsync},
      {"{membar,fence,wgmma.fence}", Fence},
      {"shfl.sync", Shuffle},
      {"{vote,redux,match.{any,all}}.sync", Vote},
      {"elect", Elect},
      {"{mma,wmma.mma,movmatrix}", WarpWide},
      {"bar.warp", WarpBarrier},
      {"{bar,barrier}{,.cta}.{sync,arrive,red}", NamedBarrier},
      {"barrier.cluster.{arrive,wait}", ClusterBarrier},
      {"mbarrier.{init,arrive{,_drop},{expect,complete}_tx,{test,try}_wait}", MemoryBarrier},
      {"cp.async.mbarrier.arrive", ArriveOnCopies},
      {"griddepcontrol.{wait,launch_dependents}", GridOrder},
  };
  return rows;
}

Instruction findInstruction(std::string_view opcode) {
  static const auto byName = [] {
    std::map<std::string, Instruction, std::less<>> index;
    for (const InstructionRow &row : instructionRows())
      for (std::string &variant : variantsOf(row.names))
        index.emplace(std::move(variant), row.instruction);
    return index;
  }();
  for (size_t end = opcode.size(); end != std::string_view::npos; end = opcode.rfind('.')) {
    opcode = opcode.substr(0, end);
    if (const auto found = byName.find(opcode); found != byName.end())
      return found->second;
  }
  return Instruction::Unlisted;
}

} // namespace warplint

#include "project/KnownFlags.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::known_flags {

using llvm::StringRef;

const std::vector<Option> &optionsWithValues() {
  static const std::vector<Option> options{
      {{"-isystem", "--system-include"}, Meaning::Paths, "-isystem"},
      {{"-iquote"}, Meaning::Paths, "-iquote"},
      {{"-idirafter"}, Meaning::Paths, "-idirafter"},
      {{"-I", "--include-path", "--include-directory"}, Meaning::Paths, "-I"},
      {{"-include", "--pre-include", "--include"}, Meaning::Header, "--include="},
      {{"-D", "--define-macro"}, Meaning::Macros, "-D"},
      {{"-U", "--undefine-macro"}, Meaning::Macros, "-U"},
      {{"-std", "--std"}, Meaning::Standard, "-std="},
      {{"-arch", "--gpu-architecture"}, Meaning::Architecture, ""},
      {{"-code", "--gpu-code"}, Meaning::Code, ""},
      {{"--cuda-gpu-arch", "--offload-arch"}, Meaning::OffloadArchitectures, ""},
      {{"-rdc", "--relocatable-device-code"}, Meaning::Relocatable, ""},
      {{"-Xpreprocessor"}, Meaning::PreprocessorOption, ""},
      {{"-gencode", "--generate-code"}, Meaning::GenerateCode, ""},
      {{"-Xcompiler", "--compiler-options"}, Meaning::HostOptions, ""},
      {{"-optf", "--options-file"}, Meaning::OptionsFiles, ""},
      {{"-default-stream", "--default-stream", "-fgpu-default-stream"}, Meaning::DefaultStream, ""},
      {{"-x", "--x", "--language"}, Meaning::Language, "-x"},
      {{"-maxrregcount", "--maxrregcount"}, Meaning::CodeSetting, ""},
      {{"-ftz", "--ftz"}, Meaning::CodeSetting, ""},
      {{"-prec-div", "--prec-div"}, Meaning::CodeSetting, ""},
      {{"-prec-sqrt", "--prec-sqrt"}, Meaning::CodeSetting, ""},
      {{"-fmad", "--fmad"}, Meaning::CodeSetting, ""},
      {{"-dopt", "--dopt"}, Meaning::CodeSetting, ""},
      {{"-Ofc", "--Ofast-compile"}, Meaning::CodeSetting, ""},
      {{"-Xptxas", "--ptxas-options", "-Xcuda-ptxas"}, Meaning::AssemblerOptions, ""},
      {{"-Xlinker",      "--linker-options",
        "-Xnvlink",      "--nvlink-options",
        "-Xarchive",     "--archive-options",
        "-Xfatbin",      "--fatbin-options",
        "-Xcudafe",      "-Xcicc",
        "-Xclang",       "-Xcuda-fatbinary",
        "-Xassembler",   "-mllvm",
        "-run-args",     "--run-args",
        "-include-pch",  "-o",
        "--output-file", "-MF",
        "-MT",           "-MQ"},
       Meaning::Ignored,
       ""},
  };
  return options;
}

StringRef macroFor(StringRef flag) {
  if (flag == "--extended-lambda" || flag == "-extended-lambda" ||
      flag == "--expt-extended-lambda" || flag == "-expt-extended-lambda")
    return "-D__CUDACC_EXTENDED_LAMBDA__";
  if (flag == "--expt-relaxed-constexpr" || flag == "-expt-relaxed-constexpr")
    return "-D__CUDACC_RELAXED_CONSTEXPR__";
  if (flag == "-G" || flag == "--device-debug")
    return debugMacro;
  if (llvm::is_contained({"-dc", "--device-c", "-dlto", "--dlink-time-opt", "-lto", "--lto"}, flag))
    return relocatableMacro;
  if (flag == "-ewp" || flag == "--extensible-whole-program")
    return "-D__CUDACC_EWP__";
  return flag == "-fopenmp" ? "-D_OPENMP=201511" : "";
}

bool changesOnlyTheCode(StringRef flag) {
  return flag.starts_with("-") &&
         llvm::is_contained({"use_fast_math", "extra-device-vectorization", "restrict"},
                            flag.ltrim('-'));
}

bool changesTheLanguage(StringRef flag) {
  return flag == "-fsigned-char" || flag == "-funsigned-char" || flag == "-fms-extensions" ||
         flag == "-fchar8_t" || flag == "-fno-char8_t";
}

} // namespace warplint::known_flags

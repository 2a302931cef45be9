#include "project/BuildFlags.h"
#include "project/Files.h"
#include "project/Sketch.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <fstream>
#include <random>

namespace warplint {
namespace {

namespace fs = std::filesystem;

/// The flags of a source in a project that has one build file and the folder `inc`.
std::string flagsFrom(const char *name, const std::string &text, const char *source = "a.cu",
                      Language language = CudaLanguage) {
  llvm::SmallString<128> made;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("warplint-test", made));
  const fs::path root = realPath(made.c_str());
  fs::create_directory(root / "inc");
  std::ofstream(root / name) << text;
  std::vector<std::string> flags = BuildFlags(root).flagsFor(root / source, language).arguments;
  std::ranges::replace(flags, "-I" + (root / "inc").native(), std::string("-Iinc"));
  fs::remove_all(root);
  return llvm::join(flags, " ");
}

std::string make(const std::string &text) {
  return flagsFrom("Makefile", text + "\n%.o: %.cu\n\tnvcc $(F) -c $<\n");
}
std::string cmake(const std::string &text) { return flagsFrom("CMakeLists.txt", text); }
std::string python(const std::string &text) {
  return flagsFrom("setup.py",
                   text + "\nCUDAExtension('m', sources=['a.cu'], extra_compile_args=f)");
}

std::string repeated(const std::string &text, int count) {
  return llvm::join(std::vector(count, text), "");
}

TEST(Makefile, FollowsVariables) {
  EXPECT_EQ(make("F = -DA=$(N)\nN = 2"), "-DA=2");
  EXPECT_EQ(make("N = 1\nF := -DA=${N}\nN = 2\nF ?= -DB\nF += -DC # -DD"), "-DA=1 -DC");
  EXPECT_EQ(make("D = inc\nF = $(addprefix -I,$(D)) $(D:%=-D%)"), "-Iinc -Dinc");
  EXPECT_EQ(make("# caf\xe9\r\nF = -DA \\\r\n  -DB\r"), "-DA -DB");
  EXPECT_EQ(make("F = -I$(UNSET) -DA -DB=$(shell date) -I$(UNSET)/../inc"), "-DA");
  EXPECT_EQ(make("define X\nF = -DA\nendef\ndebug: F = -DB"), "");
}

TEST(Makefile, TakesOnlyTheBranchesThatAreSure) {
  EXPECT_EQ(make("X = 0\nifeq ($(X), 1)\nF = -DA\nelse ifdef Y\nF = -DB\nelse\nF = -DC\nendif"),
            "-DC");
  EXPECT_EQ(make("F = -DA\nifeq ($(shell x),1)\nF += -DB\nelse\nF += -DC\nendif"), "-DA");
  EXPECT_EQ(make("N = 1\nifneq ($(wildcard x),)\nN = 2\nendif\nF = -DN=$(N)"), "");
  EXPECT_EQ(make("include absent.mk\nifndef X\nF = -DA\nendif"), "");
}

TEST(Makefile, GivesEachSourceItsOwnRecipe) {
  const char *text = "%.o: %.cu\n\tnvcc -DANY -c $<\nb: b.cu\n\tnvcc -DB $^\n.c.o:\n\tcc -DC -c $<";
  EXPECT_EQ(flagsFrom("makefile", text), "-DANY");
  EXPECT_EQ(flagsFrom("makefile", text, "b.cu"), "-DB");
  EXPECT_EQ(flagsFrom("makefile", text, "c.c", CLanguage), "-DC");
  EXPECT_EQ(flagsFrom("makefile", text, "d.cuh"), "");
}

TEST(CMakeLists, FollowsVariables) {
  EXPECT_EQ(cmake("SET(D inc)\r\nINCLUDE_DIRECTORIES(SYSTEM ${D}) #[[\nadd_definitions(-DA)]]"),
            "-Iinc");
  EXPECT_EQ(cmake("set(CMAKE_CUDA_FLAGS \"${CMAKE_CUDA_FLAGS} -DA\")\nset(CMAKE_CXX_FLAGS -DB)"),
            "-DA");
  EXPECT_EQ(cmake("list(APPEND L A B=2)\nadd_compile_definitions(${L} C=${UNSET} D=\"x y\")"),
            "-DA -DB=2 -DD=\"x y\"");
  EXPECT_EQ(cmake("set(N 1)\nmath(EXPR N \"${N} + 1\")\nadd_definitions(-DN=${N})"), "");
  EXPECT_EQ(
      cmake("add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-DA -DB> $<$<CONFIG:Debug>:-DC>)"),
      "-DA -DB");
}

TEST(CMakeLists, TakesOnlyTheBranchesThatAreSure) {
  const auto under = [](const std::string &condition) {
    return cmake(
        "option(YEA \"\" ON)\noption(NAY \"\")\nset(S x)\nfind_package(Lib)\ncheck(HAS)\nif(" +
        condition + ")\nadd_definitions(-DA)\nelse()\nadd_definitions(-DB)\nendif()");
  };
  for (const char *condition : {"YEA", "NOT (NAY OR WIN32)", "S STREQUAL \"x\"", "HAS OR ${YEA}"})
    EXPECT_EQ(under(condition), "-DA") << condition;
  for (const char *condition : {"NAY", "MSVC", "DEFINED OTHER", "NAY AND HAS"})
    EXPECT_EQ(under(condition), "-DB") << condition;
  for (const char *condition : {"Lib_FOUND", "NOT LIB_DIR", "HAS", "S MATCHES x", "USE_CUDA"})
    EXPECT_EQ(under(condition), "") << condition;
  EXPECT_EQ(
      cmake("function(f)\nadd_definitions(-DA)\nendfunction()\nreturn()\nadd_definitions(-DB)"),
      "");
}

TEST(CMakeLists, KeepsATargetsFlagsToItsSources) {
  const char *text = "add_definitions(-DALL)\nfile(GLOB S src/*.cu)\nadd_library(t ${S})\n"
                     "target_compile_definitions(t PRIVATE OWN INTERFACE THEIRS)";
  EXPECT_EQ(flagsFrom("CMakeLists.txt", text, "src/a.cu"), "-DALL -DOWN");
  EXPECT_EQ(flagsFrom("CMakeLists.txt", text, "src/deeper/a.cu"), "-DALL");
  EXPECT_EQ(cmake(text), "-DALL");
}

TEST(SetupScript, FollowsListsAndPaths) {
  EXPECT_EQ(python("n = 4\nf = ['-DA'] + [f'-DN={n}']\nf += ['-DB']\nf.append('-DC')"),
            "-DA -DN=4 -DB -DC");
  EXPECT_EQ(python("f = {'nvcc': ['-DA'], 'cxx': ['-DB']}\nf['nvcc'].extend(['-DC'])"), "-DA -DC");
  EXPECT_EQ(python("f = ['-I' + str(Path(__file__).resolve().parent / 'inc')]"), "-Iinc");
  EXPECT_EQ(
      flagsFrom("setup.py",
                "Extension('m', glob('*.cu'), define_macros=[('A', None), ('B', 2), ('C', c())])"),
      "-DA -DB=2");
}

TEST(SetupScript, TakesNothingUnderACondition) {
  EXPECT_EQ(python("f = ['-DA']\nif x:\n  f += ['-DB']\nf += ['-DC' if x else '-DD', '-DE']"),
            "-DA -DE");
  EXPECT_EQ(python("f = ['-DA']\nif x:\n  f = ['-DB']"), "");
  EXPECT_EQ(python("f = ['-DA']\nif x: f = ['-DB']"), "");
  EXPECT_EQ(python("'''\nf = ['-DA']\n'''\n# f = ['-DB']"), "");
}

TEST(BuildFiles, EndOnWhatMultipliesOrNests) {
  EXPECT_EQ(make("F = $(F) $(G) -DA\nG = $(F)\ninclude Makefile"), "-DA");
  EXPECT_EQ(make("F := -DA\n" + repeated("F := $(F) $(F)\n", 99)), "");
  EXPECT_EQ(make("F = " + repeated("$(", 100'000)), "");
  EXPECT_EQ(cmake("include(CMakeLists.txt)\nadd_subdirectory(.)\nadd_definitions(-DA)"), "-DA");
  EXPECT_EQ(cmake(repeated("set(F ${F} ${F} -DA)\n", 99) + "add_definitions(${F})"), "");
  EXPECT_EQ(cmake("if" + repeated("(", 100'000) + repeated("${", 100'000)), "");
  EXPECT_EQ(python("f = ['-DA']\n" + repeated("f = f + f\n", 99)), "");
  EXPECT_EQ(python(repeated("f = [f]\n", 100'000)), "");
  EXPECT_EQ(python("f = " + repeated("[", 100'000)), "");
  EXPECT_EQ(python("f = " + repeated("[] + ", 100'000) + "['-DA']"), "-DA");
}

TEST(BuildFiles, GiveNoMacroForAJumbleThatHasNone) {
  const std::vector<std::string> pieces = splitCommand(
      R"-( '(' ')' [ ] { } $ '${' '$(' '$<' > : = += , . % '"' "'" \\ '#' ';' F f a.cu if else endif ifeq
          'set(' 'project(' 'list(APPEND ' 'add_library(' 'option(' VERSION CACHE NOT 'Extension(' )-");
  std::mt19937 random(pieces.size());
  for (int round = 0; round < 100; ++round) {
    std::string text;
    for (int count = 0; count < 200; ++count)
      text +=
          pieces[random() % pieces.size()] + std::array{"", "", " ", "\n", "\n\t"}[random() % 5];
    EXPECT_EQ(make(text) + cmake(text) + python(text), "") << text;
  }
}

TEST(Sketch, NamesTheMacroThatHidesAllCudaCode) {
  const auto hider = [](const std::string &before, const std::vector<std::string> &flags = {}) {
    const Sketch sketch(before + "\n__global__ void k();\n#endif\n");
    const Guard *guard = sketch.cudaHiddenBy(macrosOf(flags));
    return guard != nullptr ? guard->front().name : "";
  };
  EXPECT_EQ(hider("# if (A == 1) /* on */ && \\\r\n defined B\r", {"-DA"}), "B");
  EXPECT_EQ(hider("#if A", {"-DA=0"}), "A");
  EXPECT_EQ(hider("#ifdef A", {"-DA=0"}), "");
  EXPECT_EQ(hider("#if A || B", {"-DB"}), "");
  EXPECT_EQ(hider("#ifndef A", {"-DA"}), "A");
  EXPECT_EQ(hider("#if A < 2"), "");
  EXPECT_EQ(hider("#if CUDART_VERSION"), "");
  EXPECT_EQ(hider("/*\n#ifdef A\n*/"), "");
  EXPECT_EQ(hider("void f() { cudaFree(0); }\n#ifdef A"), "");
}

} // namespace
} // namespace warplint

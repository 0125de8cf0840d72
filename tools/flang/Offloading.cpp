#include "tools/flang/Offloading.h"

#include "common/BuiltInPath.h"
#include "common/Error.h"
#include "omp-spirv/Fortran.h"
#include "tools/clang/Stock.h"
#include "tools/flang/MissingClauses.h"
#include "tools/flang/Notes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

namespace ompspirv {
namespace {

using llvm::StringRef;

constexpr const char *standIn = "amdgcn-amd-amdhsa";
constexpr const char *bitcode = "-emit-llvm-bc";

std::filesystem::path ownFolder(const char *relative) {
  return ownPath().parent_path().parent_path() / relative;
}

bool makesCode(StringRef option) {
  return llvm::is_contained({"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}, option);
}

/// A job of the compiler ends with `-x LANGUAGE FILE`.
bool compilesFortran(const Job &job) {
  return job.size() > 4 && job[1] == "-fc1" && llvm::any_of(job, makesCode) &&
         StringRef(job.end()[-2]).starts_with("f95");
}

bool optimises(const Job &job) {
  return llvm::any_of(job, [](StringRef word) { return word.starts_with("-O") && word != "-O0"; });
}

bool links(const Job &job) { return job[1] != "-fc1" && llvm::is_contained(job, "--eh-frame-hdr"); }

/// Leaves out options that have their value in the next argument.
Job without(const Job &job, std::initializer_list<StringRef> options) {
  Job rest;
  for (auto word = job.begin(); word != job.end(); ++word)
    if (llvm::is_contained(options, *word))
      ++word;
    else
      rest.push_back(*word);
  return rest;
}

void addOptions(Job &job, const Arguments &options) {
  job.insert(job.end() - 3, options.begin(), options.end());
}

bool isForHostsCode(StringRef option) {
  constexpr auto prefixes = std::to_array<StringRef>(
      {"-O", "-W", "-R", "-pedantic", "-pic-is-pie", "-flto", "-ffat-lto",
       "-fveclib=", "-mcmodel=", "-mlarge-data-threshold=", "-mprefer-vector-width=", "-mrecip",
       "-fprofile-", "-finstrument-", "-fpass-plugin=", "-save-temps", "-ftime-report"});
  return llvm::any_of(prefixes, [&](StringRef prefix) { return option.starts_with(prefix); });
}

} // namespace

void Offloading::run(const Job &job) const {
  if (compilesFortran(job))
    compile(job);
  else if (links(job))
    link(job);
  else
    runPlainly(job);
}

void Offloading::runPlainly(const Job &job) const {
  show(job);
  ompspirv::run(job);
}

void Offloading::show(const Job &job) const {
  if (isVerbose)
    std::cerr << ' ' << llvm::join(job, " ") << '\n';
}

/// The plugin writes bitcode to `output`, before any of LLVM's passes. Flang writes other forms.
void Offloading::runWithPlugin(Job job, const std::string &form, const std::string &output,
                               bool showsWarnings) const {
  // LD_PRELOAD cannot hold a path with a space or a colon.
  static const std::string plugin = concat(
      "/proc/self/fd/",
      open((ownFolder(OMP_SPIRV_LIB_DIR) / "libomp-spirv-flang-plugin.so").c_str(), O_RDONLY));
  job = without(job, {"-o"});
  std::ranges::replace_if(job, makesCode, form);
  addOptions(job, {"-fpass-plugin=" + plugin, "-mllvm", "-omp-spirv-output=" + output, "-mllvm",
                   "-omp-spirv-notes=" + (scratch / "notes").string(), "-o",
                   form == bitcode ? "/dev/null" : output});
  if (llvm::is_contained(job, "-fdo-concurrent-to-openmp=device"))
    addOptions(job, {"-mllvm", "-omp-spirv-do-concurrent"});
  show(job);
  const MemoryFile errors;
  const llvm::scope_exit report([&] {
    if (showsWarnings || std::uncaught_exceptions() != 0)
      std::cerr << errors.read();
    close(errors.descriptor);
  });
  ompspirv::run(job, plugin, errors.path);
  // After some errors, such as a section with a step, flang goes on and writes wrong code.
  if (errors.read().find("error: loc(") != std::string::npos)
    throw JobFailed{1};
}

Job Offloading::forDevice(const Job &job) const {
  Job device = without(job, {"-triple", "-target-cpu", "-target-feature", "-tune-cpu",
                             "-mrelocation-model", "-pic-level", "-opt-record-file"});
  device.erase(std::remove_if(device.begin() + 1, device.end() - 1, isForHostsCode),
               device.end() - 1);
  // The device linker takes variables for the sign that a file was compiled for a debugger.
  if (optimises(job))
    std::ranges::replace(device, std::string("-debug-info-kind=standalone"),
                         "-debug-info-kind=line-tables-only");
  // It reads the host's modules, and must not write over them.
  std::ranges::replace(device, std::string("-module-dir"), "-I");
  // Only from -O1 does flang write array expressions as loops, which need no runtime.
  addOptions(device, {"-triple", standIn, "-fopenmp-is-target-device", "-nogpulib", "-O2", "-w",
                      "-fopenmp-host-ir-file-path", scratch / "host.bc", "-module-dir",
                      scratch / "modules"});
  // Otherwise it calls AMD's maths library, and fails for a power of kind 8.
  addOptions(device, {"-mllvm", "-math-runtime=precise"});
  // As in C, both sides must see the same text.
  if (llvm::any_of(job, [](StringRef word) { return word.starts_with("x86_64-"); }))
    addOptions(device, {"-D__x86_64__", "-D__x86_64"});
  addOptions(device, deviceOptions);
  return device;
}

/// One new clause can show the need for another, as in a task inside a task.
bool Offloading::amendSource(Job host, Directives &directives) const {
  addOptions(host, {"-mmlir", "--mlir-print-debuginfo", "-mmlir", "--mlir-print-local-scope"});
  for (bool isAmended = false;; isAmended = true) {
    const std::string path = scratch / "host.mlir";
    runWithPlugin(host, "-emit-hlfir", path, /*showsWarnings=*/false);
    const auto hlfir = llvm::MemoryBuffer::getFile(path);
    if (!hlfir)
      throw Error("cannot read ", path);
    if (!addMissingClauses((*hlfir)->getBuffer(), directives))
      return isAmended;
    directives.write((scratch / "notes").string());
  }
}

void Offloading::compile(const Job &job) const {
  if (job.back() == "-")
    throw Error("offloading reads the source twice, so it cannot come from standard input");
  for (const char *folder : {"notes", "modules"}) {
    std::filesystem::remove_all(scratch / folder);
    std::filesystem::create_directory(scratch / folder);
  }

  if (!optimises(job))
    std::ofstream(notes::unoptimisedHost((scratch / "notes").string())).flush();

  Directives directives(job.back());
  directives.separateFalseBlocks();
  directives.write((scratch / "notes").string());

  Job host = job;
  const Job device = forDevice(host);
  addOptions(host, {concat("--offload-targets=", standIn)});
  runWithPlugin(host, bitcode, scratch / "host.bc", /*showsWarnings=*/true);
  if (std::filesystem::exists(notes::reviewRequest((scratch / "notes").string())) &&
      amendSource(host, directives))
    runWithPlugin(host, bitcode, scratch / "host.bc", /*showsWarnings=*/false);
  runWithPlugin(device, bitcode, scratch / "device", /*showsWarnings=*/false);

  host.end()[-2] = "ir";
  host.back() = scratch / "host.bc";
  addOptions(host, {"-w", "-fembed-offload-object=" + (scratch / "device").string()});
  // Its passes over the host's code suit flang's as well as clang's.
  addOptions(host,
             {concat("-fpass-plugin=",
                     (ownFolder(OMP_SPIRV_LIB_DIR) / "libomp-spirv-clang-plugin.so").string())});
  runPlainly(host);
}

/// The options are those that spirv64.cfg gives clang.
void Offloading::link(const Job &job) const {
  const std::string library = ownFolder(OMP_SPIRV_LIB_DIR);
  Job wrapped{builtInPath(OMP_SPIRV_LLVM_BIN) + "/clang-linker-wrapper",
              "--linker-path=" + job.front(),
              "--device-compiler=spirv64=-B" + ownFolder(OMP_SPIRV_LIBEXEC_DIR).string(),
              "--should-extract=generic",
              concat("--export-dynamic-symbol=", fortran::hostRoutinesSymbol),
              "-L" + library,
              "-rpath",
              library,
              "-rpath",
              builtInPath(OMP_SPIRV_LLVM_LIB)};
  for (const std::string &option : linkerOptions)
    wrapped.push_back("--device-linker=spirv64=" + option);
  for (const std::string &word : llvm::drop_begin(job)) {
    wrapped.push_back(word);
    if (word == "-lomp")
      wrapped.emplace_back("-lomptarget");
  }
  // CMake reads a language's libraries from the line that starts with the linker.
  show(job);
  ompspirv::run(wrapped);
}

} // namespace ompspirv

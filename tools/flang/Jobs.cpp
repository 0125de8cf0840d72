#include "tools/flang/Jobs.h"

#include "common/Error.h"
#include "tools/clang/Stock.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

#include <unistd.h>

namespace ompspirv {

using llvm::StringRef;

Plan askDriver(const std::string &flang, const Arguments &arguments) {
  const MemoryFile output;
  const int status =
      llvm::sys::ExecuteAndWait(flang, {flang, "-###", asResponseFile(arguments)}, std::nullopt,
                                {std::nullopt, StringRef(), StringRef(output.path)});
  Plan plan;
  const std::string text = status == 0 ? output.read() : "";
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  for (const StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with(" \"")) {
      llvm::SmallVector<const char *> words;
      llvm::cl::TokenizeGNUCommandLine(line, saver, words);
      plan.jobs.emplace_back(words.begin(), words.end());
    } else if (!line.empty()) {
      (line.contains("warning: ") ? plan.diagnostics : plan.introduction) += line.str() + '\n';
    }
  }
  return plan;
}

void run(const Job &job, const std::string &preload, const std::string &errorsPath) {
  std::vector<StringRef> words(job.begin(), job.end());
  std::string responseFile;
  if (!llvm::sys::commandLineFitsWithinSystemLimits(job.front(), words)) {
    responseFile = asResponseFile({job.begin() + 1, job.end()});
    words = {job.front(), responseFile};
  }
  // Of two entries with one name, the loader takes the last.
  std::vector<StringRef> environment = llvm::toStringRefArray(environ);
  const char *earlier = std::getenv("LD_PRELOAD");
  const std::string entry = concat("LD_PRELOAD=", earlier != nullptr ? earlier : "", ':', preload);
  if (!preload.empty())
    environment.emplace_back(entry);
  const auto errors = errorsPath.empty() ? std::nullopt : std::optional<StringRef>(errorsPath);
  std::string problem;
  const int status = llvm::sys::ExecuteAndWait(
      job.front(), words, environment, {std::nullopt, std::nullopt, errors}, 0, 0, &problem);
  if (status < 0)
    throw Error(job.front(), " failed: ", problem);
  if (status != 0)
    throw JobFailed{status};
}

} // namespace ompspirv

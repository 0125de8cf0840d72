#include "HostNotes.h"

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace ompspirv {
namespace {

constexpr llvm::StringLiteral opening = "/* omp-spirv ";
constexpr llvm::StringLiteral closing = " */";

} // namespace

void HostNotes::add(const Twine &key, const Twine &value) {
  values[llvm::xxh3_64bits(key.str())].insert(value.str());
}

void HostNotes::write() {
  if (values.empty() || compiler.getLangOpts().OpenMPIsTargetDevice)
    return;
  std::string text;
  for (const auto &[key, ofKey] : values)
    for (const std::string &value : ofKey)
      text += (opening + Twine(key) + " " + value + closing + "\n").str();
  ASTContext &context = compiler.getASTContext();
  auto *literal = StringLiteral::Create(
      context, text, StringLiteralKind::Ordinary, false,
      context.getStringLiteralArrayType(context.CharTy, text.size()), SourceLocation());
  compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(
      FileScopeAsmDecl::Create(context, context.getTranslationUnitDecl(), literal, {}, {})));
}

const std::set<std::string> &HostNotes::find(const Twine &key) {
  if (!std::exchange(isRead, true))
    read();
  return values[llvm::xxh3_64bits(key.str())];
}

void HostNotes::read() {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  // There is none when only preprocessing, and clang itself reports one that cannot be read.
  const std::unique_ptr<llvm::Module> host = llvm::getLazyIRFileModule(
      compiler.getLangOpts().OMPHostIRFile, problem, context, /*ShouldLazyLoadMetadata=*/true);
  if (host == nullptr)
    return;
  for (StringRef line : llvm::split(host->getModuleInlineAsm(), '\n'))
    if (uint64_t key = 0;
        line.consume_front(opening) && line.consume_back(closing) && !line.consumeInteger(10, key))
      values[key].insert(line.drop_front().str());
}

} // namespace ompspirv

// Eigen configures itself from the macros of the processor, and goes wrong twice on a device. Each
// is mended by a macro that the device has only while it reads one of Eigen's headers.
#include "HostNotes.h"
#include "Repairs.h"

using namespace clang;

namespace ompspirv {
namespace {

struct Loan {
  StringRef header;
  StringRef macro;
  bool onlyIfHostHasIt;
};

constexpr std::array<Loan, 3> loans = {{
    // Matrices are aligned to the widest vectors, so layouts would differ under -march=native.
    // These turn on no intrinsics, since all of those depend on __SSE2__.
    {"/Core/util/ConfigureVectorization.h", "__AVX__", true},
    {"/Core/util/ConfigureVectorization.h", "__AVX512F__", true},
    // A large product would ask for the sizes of the caches in x86 assembly.
    {"/Core/util/Memory.h", "EIGEN_NO_CPUID", false},
}};

class MacroLender final : public PPCallbacks {
public:
  MacroLender(CompilerInstance &compiler, HostNotes &notes)
      : preprocessor(compiler.getPreprocessor()), notes(notes) {}

private:
  void LexedFileChanged(FileID entered, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID left, SourceLocation where) override {
    for (const Loan &loan : loans)
      if (reason == LexedFileChangeReason::EnterFile && isHeader(entered, loan))
        lend(loan, where);
      else if (reason == LexedFileChangeReason::ExitFile && isHeader(left, loan) &&
               lent.erase(&loan))
        preprocessor.appendMacroDirective(preprocessor.getIdentifierInfo(loan.macro),
                                          new (preprocessor.getPreprocessorAllocator())
                                              UndefMacroDirective(where));
  }

  [[nodiscard]] bool isHeader(FileID file, const Loan &loan) const {
    const OptionalFileEntryRef entry = preprocessor.getSourceManager().getFileEntryRefForID(file);
    return entry && entry->getName().ends_with(loan.header);
  }

  void lend(const Loan &loan, SourceLocation where) {
    IdentifierInfo *name = preprocessor.getIdentifierInfo(loan.macro);
    if (name->hasMacroDefinition()) {
      notes.add(loan.macro, "defined");
    } else if (preprocessor.getTargetInfo().getTriple().isSPIRV() &&
               (!loan.onlyIfHostHasIt || !notes.find(loan.macro).empty())) {
      preprocessor.appendDefMacroDirective(name, preprocessor.AllocateMacroInfo(where));
      lent.insert(&loan);
    }
  }

  Preprocessor &preprocessor;
  HostNotes &notes;
  llvm::DenseSet<const Loan *> lent;
};

class NoteWriter final : public ASTConsumer {
public:
  explicit NoteWriter(CompilerInstance &compiler) : notes(compiler) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<MacroLender>(compiler, notes));
  }

private:
  void HandleTranslationUnit(ASTContext & /*context*/) override { notes.write(); }

  HostNotes notes;
};

} // namespace

Repair steerEigen(CompilerInstance &compiler) { return std::make_unique<NoteWriter>(compiler); }

} // namespace ompspirv

// Eigen aligns its matrices to the widest vectors that the macros announce, so with -march=native
// a struct that holds one would be laid out differently on the device, which has no such macros.
// The device gets the host's, only while it reads the header that chooses the alignment. That turns
// on no intrinsics, since all of them depend on __SSE2__.
#include "HostNotes.h"
#include "Repairs.h"

using namespace clang;

namespace ompspirv {
namespace {

constexpr std::array<StringRef, 2> widthMacros = {"__AVX__", "__AVX512F__"};

class MacroLender final : public PPCallbacks {
public:
  MacroLender(CompilerInstance &compiler, HostNotes &notes)
      : preprocessor(compiler.getPreprocessor()), notes(notes) {}

private:
  void LexedFileChanged(FileID entered, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID left, SourceLocation where) override {
    if (reason == LexedFileChangeReason::EnterFile && choosesAlignment(entered))
      lend(where);
    else if (reason == LexedFileChangeReason::ExitFile && choosesAlignment(left))
      for (IdentifierInfo *name : std::exchange(lent, {}))
        preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                    UndefMacroDirective(where));
  }

  [[nodiscard]] bool choosesAlignment(FileID file) const {
    const OptionalFileEntryRef entry = preprocessor.getSourceManager().getFileEntryRefForID(file);
    return entry && entry->getName().ends_with("/Core/util/ConfigureVectorization.h");
  }

  void lend(SourceLocation where) {
    for (const StringRef macro : widthMacros) {
      IdentifierInfo *name = preprocessor.getIdentifierInfo(macro);
      if (preprocessor.isMacroDefined(name)) {
        notes.add(macro, "defined");
      } else if (preprocessor.getTargetInfo().getTriple().isSPIRV() && !notes.find(macro).empty()) {
        preprocessor.appendDefMacroDirective(name, preprocessor.AllocateMacroInfo(where));
        lent.push_back(name);
      }
    }
  }

  Preprocessor &preprocessor;
  HostNotes &notes;
  SmallVector<IdentifierInfo *> lent;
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

Repair alignEigenAlike(CompilerInstance &compiler) {
  return std::make_unique<NoteWriter>(compiler);
}

} // namespace ompspirv

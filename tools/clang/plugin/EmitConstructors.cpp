// A constructor or destructor becomes two or three functions. Clang notes only that device code
// uses the declaration, and so emits just the first. The others it finds only if the definition
// stands inside its class, so every definition is made to look as if it did.
#include "Declarations.h"
#include "Repairs.h"

using namespace clang;

namespace ompspirv {

Repair emitConstructors(CompilerInstance &compiler) {
  if (!compiler.getTarget().getTriple().isSPIRV() || !compiler.getLangOpts().CPlusPlus)
    return nullptr;
  return forEachDeclaration([](Decl &declaration) {
    if (!isa<CXXConstructorDecl, CXXDestructorDecl>(declaration))
      return;
    auto &method = cast<CXXMethodDecl>(declaration);
    if (!method.doesThisDeclarationHaveABody() || method.getLexicalDeclContext()->isRecord())
      return;
    // Settles which file holds the vtable, while the definition still looks as it was written.
    if (method.isVirtual())
      method.getASTContext().getCurrentKeyFunction(method.getParent());
    method.setLexicalDeclContext(method.getParent());
  });
}

} // namespace ompspirv

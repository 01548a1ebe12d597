// compare-rules MODEL: holds `accepts` to the verdicts of libtorch that
// Inputs/try-values.cpp prints, and lists each one that it does not match.

#include "lib/formats/ReadSignature.h"
#include "lib/signature/TypeRules.h"
#include "llvm/ADT/StringSwitch.h"
#include <iostream>

using namespace llvm;
using namespace torch_tidy;

int main(int, char **Arguments) {
  ExitOnError Check;
  Signature Model = Check(readSignature(Arguments[1]));
  unsigned Decided = 0, Undecided = 0, Wrong = 0;
  for (std::string Line; std::getline(std::cin, Line);) {
    SmallVector<StringRef> Fields;
    StringRef(Line).split(Fields, ';');
    Use As = StringSwitch<Use>(Fields[0])
                 .Case("attribute", Use::Attribute)
                 .Case("lite", Use::LiteArgument)
                 .Case("filled lite", Use::FilledLiteArgument)
                 .Case("filled", Use::FilledArgument)
                 .Default(Use::Argument);
    Type Declared = Model.root().findMethod(Fields[1])->Parameters[0].Takes;
    Fit Answer = accepts(Model, Declared, Check(parseType(Fields[2])), As);
    if (Answer == Fit::Maybe) {
      ++Undecided;
      if (As == Use::FilledArgument || As == Use::Attribute)
        outs() << "undecided: " << Line << ";" << toString(Declared) << "\n";
    } else if ((Answer == Fit::Always) == (Fields[3] == "1")) {
      ++Decided;
    } else {
      ++Wrong;
      outs() << "wrong: " << Line << ";" << toString(Declared) << "\n";
    }
  }
  outs() << Decided << " right, " << Undecided << " undecided, " << Wrong
         << " wrong\n";
  return Wrong != 0;
}

/// \file
/// Finds the generated headers that are out of date.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_HEADERDOMAIN_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_HEADERDOMAIN_H

#include "lib/domains/model/HeaderFit.h"
#include "lib/domains/model/ScriptValues.h"
#include "lib/link/Frame.h"

namespace torch_tidy {

class HeaderDomain final : public Domain {
public:
  explicit HeaderDomain(const Program &Code) : Code(Code) {}

  bool learn(const Trace &Seen) override;

  const TypedMember &memberOf(const GeneratedClass &Class, Symbol CppName);

  /// Fails on the paths where the constructor of \p Class refuses \p Modules.
  void construct(Frame &Run, const GeneratedClass &Class, const Value &Modules,
                 bool IsForPlace);
  /// \p Models, with a failure's result for each that \p Class does not suit in
  /// a call of \p Member. That is reported unless a constructor in sight was.
  Value use(Frame &Run, const GeneratedClass &Class, const TypedMember &Member,
            const Value &Models);

private:
  std::vector<Difference> differences(const GeneratedClass &Class,
                                      const TypedMember &Member,
                                      const ScriptValue &Model);
  Fault faultFor(const GeneratedClass &Class, const ScriptValue &Model,
                 llvm::ArrayRef<Difference> Found, const Value &Models) const;

  const Program &Code;
  std::map<std::pair<const GeneratedClass *, Symbol>, TypedMember> Members;
  std::map<std::pair<const GeneratedClass *, const Definition *>,
           std::vector<Difference>>
      Compared;
  /// The headers, with the models that a constructor in sight refuses.
  llvm::DenseSet<std::pair<Symbol, const BoundModel *>> Refused;
};

} // namespace torch_tidy

#endif

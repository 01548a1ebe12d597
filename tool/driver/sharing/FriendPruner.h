#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_FRIENDPRUNER_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_FRIENDPRUNER_H

#include "clang/AST/ASTConsumer.h"

namespace torch_tidy {

/// Keeps the friends of class templates from tying a precompiled header
/// together.
///
/// Each instance of `shared_ptr` declares `make_shared` again, and to load one
/// declaration Clang loads all the others, with their classes. Such a friend
/// says nothing new, so it is taken off the list of redeclarations. It still
/// leads to the first, which is all that a check of access asks of it.
class FriendPruner : public clang::ASTConsumer {
public:
  void HandleTagDeclDefinition(clang::TagDecl *Tag) override;
};

} // namespace torch_tidy

#endif

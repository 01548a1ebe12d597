#include "tool/fix/Sources.h"
#include "lib/support/Text.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace torch_tidy {

SourceText::SourceText(std::string Text) : Bytes(std::move(Text)) {
  LineStarts.push_back(bytes().starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (size_t I = 0; I < Bytes.size(); ++I)
    if (Bytes[I] == '\n' || (Bytes[I] == '\r' && Bytes[I + 1] != '\n'))
      LineStarts.push_back(I + 1);
}

unsigned SourceText::lineAt(size_t Offset) const {
  return std::max<unsigned>(1, upper_bound(LineStarts, Offset) -
                                   LineStarts.begin());
}

StringRef SourceText::line(unsigned Line) const {
  size_t End = Line < lineCount() ? lineStart(Line + 1) : Bytes.size();
  return bytes().slice(lineStart(Line), End).rtrim("\r\n");
}

StringRef SourceText::lineBefore(size_t Offset) const {
  return bytes().slice(lineStart(lineAt(Offset)), Offset);
}

Sources::Sources(ArrayRef<const Summary *> Summaries, const ProjectRoot &Root)
    : Root(Root) {
  for (const Summary *Unit : Summaries)
    for (const SourceFile &File : Unit->Files) {
      auto &Hash = Hashes.try_emplace(File.Path, File.Hash).first->second;
      if (Hash != File.Hash)
        Hash.reset();
    }
}

Expected<std::string> Sources::read(Symbol File) const {
  if (!wasAnalysed(File))
    return failure("the file is not one of those analysed");
  auto Buffer = MemoryBuffer::getFile(path(File), /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  if (Hashes.lookup(File) != xxh3_64bits((*Buffer)->getBuffer()))
    return failure("the file has changed since it was analysed");
  return (*Buffer)->getBuffer().str();
}

const SourceText *Sources::find(Symbol File) const {
  auto [Entry, IsNew] = Texts.try_emplace(File);
  if (IsNew)
    if (std::optional<std::string> Bytes = expectedToOptional(read(File)))
      Entry->second.emplace(std::move(*Bytes));
  return Entry->second ? &*Entry->second : nullptr;
}

const SourceText *Sources::find(const Location &Where) const {
  const SourceText *Text = find(Where.File);
  return Text && size_t{Where.Offset} + Where.Length <= Text->bytes().size()
             ? Text
             : nullptr;
}

} // namespace torch_tidy

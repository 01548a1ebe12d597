#include "lib/support/Codec.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/LEB128.h"

namespace torch_tidy::codec {

void Writer::writeNumber(uint64_t Number) {
  uint8_t Buffer[10];
  for (uint8_t Byte :
       llvm::ArrayRef(Buffer, llvm::encodeULEB128(Number, Buffer)))
    Bytes.push_back(char(Byte));
}

void Writer::writeText(llvm::StringRef Text) {
  writeNumber(Text.size());
  Bytes += Text;
}

// A symbol is an index into those written so far; its text follows a new one.
void Writer::operator()(Symbol Name) {
  auto [Entry, IsNew] = Written.try_emplace(Name, Written.size());
  writeNumber(Entry->second);
  if (IsNew)
    writeText(Name.text());
}

void Reader::operator()(Symbol &Name) {
  uint64_t Index = readNumber();
  if (Index == Read.size())
    Read.emplace_back(readText());
  if (Index < Read.size())
    Name = Read[Index];
  else
    fail();
}

uint64_t Reader::readNumber() {
  unsigned Size = 0;
  const char *Problem = nullptr;
  // LLVM's shift overflows on a number that is padded beyond ten bytes.
  uint64_t Number = llvm::decodeULEB128(
      Rest.bytes_begin(), &Size, Rest.take_front(10).bytes_end(), &Problem);
  if (Problem) {
    fail();
    return 0;
  }
  Rest = Rest.drop_front(Size);
  return Number;
}

// Every item takes a byte at least, which bounds what corrupt input allocates.
size_t Reader::readSize() {
  uint64_t Size = readNumber();
  if (Size <= Rest.size())
    return Size;
  fail();
  return 0;
}

llvm::StringRef Reader::readText() {
  size_t Size = readSize();
  llvm::StringRef Text = Rest.take_front(Size);
  Rest = Rest.drop_front(Size);
  return Text;
}

void Reader::fail() {
  Failed = true;
  Rest = Rest.drop_front(Rest.size());
}

} // namespace torch_tidy::codec

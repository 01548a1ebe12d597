#include "lib/formats/checkpoint/Pickle.h"
#include "lib/support/Text.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// As Python's pickletools names them.
enum class Opcode : uint8_t {
  Mark = '(',
  EmptyTuple = ')',
  Stop = '.',
  Pop = '0',
  PopMark = '1',
  BinBytes = 'B',
  ShortBinBytes = 'C',
  BinFloat = 'G',
  BinInt = 'J',
  BinInt1 = 'K',
  BinInt2 = 'M',
  None = 'N',
  BinPersId = 'Q',
  Reduce = 'R',
  BinString = 'T',
  ShortBinString = 'U',
  BinUnicode = 'X',
  EmptyList = ']',
  Append = 'a',
  Build = 'b',
  Global = 'c',
  Appends = 'e',
  BinGet = 'h',
  LongBinGet = 'j',
  BinPut = 'q',
  LongBinPut = 'r',
  SetItem = 's',
  Tuple = 't',
  SetItems = 'u',
  EmptyDict = '}',
  Proto = 0x80,
  NewObj = 0x81,
  Tuple1 = 0x85,
  Tuple2 = 0x86,
  Tuple3 = 0x87,
  NewTrue = 0x88,
  NewFalse = 0x89,
  Long1 = 0x8a,
  Long4 = 0x8b,
  ShortBinUnicode = 0x8c,
  BinUnicode8 = 0x8d,
  BinBytes8 = 0x8e,
  EmptySet = 0x8f,
  AddItems = 0x90,
  FrozenSet = 0x91,
  NewObjEx = 0x92,
  StackGlobal = 0x93,
  Memoize = 0x94,
  Frame = 0x95,
  ByteArray8 = 0x96,
};

uint64_t littleEndian(StringRef Bytes) {
  uint64_t Number = 0;
  for (uint8_t Byte : reverse(Bytes))
    Number = Number << 8 | Byte;
  return Number;
}

/// The pickle machine. After a fault an operation gives an empty result, so
/// that only the main loop has to check.
class Machine {
public:
  explicit Machine(StringRef &Input) : Input(Input) {}

  Expected<Pickle> run() {
    if (takeOpcode() == Opcode::Proto)
      Result.Protocol = takeNumber(1);
    if (Result.Protocol < 2 || Result.Protocol > 5)
      return failure("it is not a pickle of protocol 2 to 5");
    while (Fault.empty() && !Result.Root)
      execute(takeOpcode());
    if (!Fault.empty())
      return createStringError(Fault);
    return std::move(Result);
  }

private:
  using Values = SmallVector<const Pickled *, 0>;

  void fail(const Twine &Cause) {
    if (Fault.empty())
      Fault = Cause.str();
  }
  void damaged(StringRef Cause) { fail("it is damaged (" + Cause + ")"); }

  StringRef take(uint64_t Count) {
    if (Count > Input.size())
      damaged("it ends early");
    StringRef Taken = Input.take_front(Count);
    Input = Input.drop_front(Taken.size());
    return Taken;
  }
  uint64_t takeNumber(unsigned Width) { return littleEndian(take(Width)); }
  Opcode takeOpcode() { return static_cast<Opcode>(takeNumber(1)); }
  StringRef takeLine() {
    StringRef Line = take(Input.find('\n'));
    take(1);
    return Line;
  }

  void count() {
    if (++Pushed > MaxPickleValues)
      fail("it has more than the limit of " + Twine(MaxPickleValues) +
           " pickled values");
  }
  void push(Pickled &Value) {
    count();
    Stack.push_back(&Value);
  }
  Pickled &push(Pickled::Kind Is) {
    push(Result.Values.emplace_back(Pickled{Is}));
    return Result.Values.back();
  }

  /// How many values lie above the last mark.
  size_t available() const {
    return Stack.size() - (Marks.empty() ? 0 : Marks.back());
  }
  Pickled &top() {
    if (available() > 0)
      return *Stack.back();
    damaged("an operand is missing");
    return Missing;
  }
  Values pop(size_t Count) {
    if (Count > available()) {
      damaged("an operand is missing");
      return Values(Count, &Missing);
    }
    Values Popped(Stack.end() - Count, Stack.end());
    Stack.pop_back_n(Count);
    return Popped;
  }
  Values popToMark() {
    if (Marks.empty()) {
      damaged("a mark is missing");
      return {};
    }
    Values Popped = pop(available());
    Marks.pop_back();
    return Popped;
  }

  void pushText(Pickled::Kind Is, unsigned LengthWidth) {
    push(Is).Text = take(takeNumber(LengthWidth));
  }
  void pushInt(int64_t Number) { push(Pickled::Int).Number = Number; }
  void pushLong(unsigned LengthWidth) {
    Pickled &Long = push(Pickled::Int);
    Long.Text = take(takeNumber(LengthWidth));
    if (Long.Text.empty())
      Long.Number = 0;
    else if (Long.Text.size() <= sizeof(int64_t))
      Long.Number = SignExtend64(littleEndian(Long.Text), Long.Text.size() * 8);
  }
  void pushAll(Pickled::Kind Is, Values Items) {
    push(Is).Items = std::move(Items);
  }
  void pushGlobal(StringRef Module, StringRef Name) {
    Pickled &Global = push(Pickled::Global);
    Global.Module = Module;
    Global.Text = Name;
  }
  void pushCall(Pickled::Kind Is, const Values &Operands) {
    Pickled &Call = push(Is);
    Call.Callee = Operands[0];
    Call.Arguments = Operands[1];
  }

  /// The top value, which is to be filled as a \p Container is.
  Pickled &target(Pickled::Kind Container) {
    Pickled &Top = top();
    if (!is_contained({Container, Pickled::Call, Pickled::Instance}, Top.Is))
      damaged("it adds to a value that holds nothing");
    return Top;
  }
  void addItems(Pickled::Kind Container, const Values &Items) {
    target(Container).Items.append(Items);
  }
  void addEntries(const Values &Flat) {
    if (Flat.size() % 2 != 0)
      return damaged("a key has no value");
    Pickled &Dict = target(Pickled::Dict);
    for (size_t I = 0; I < Flat.size(); I += 2)
      Dict.Entries.emplace_back(Flat[I], Flat[I + 1]);
  }

  void remember(uint64_t Place) {
    if (Place >= MaxPickleValues)
      return fail("its memo is larger than the limit of " +
                  Twine(MaxPickleValues) + " places");
    if (Place >= Memo.size())
      Memo.resize(Place + 1);
    Memo[Place] = &top();
  }
  void recall(uint64_t Place) {
    if (Place >= Memo.size() || !Memo[Place])
      return damaged("it refers to a value that it lacks");
    push(*Memo[Place]);
  }

  void execute(Opcode Next);

  StringRef &Input;
  Pickle Result;
  SmallVector<Pickled *> Stack, Memo;
  SmallVector<size_t> Marks;
  size_t Pushed = 0;
  Pickled Missing;
  std::string Fault;
};

void Machine::execute(Opcode Next) {
  switch (Next) {
  case Opcode::Stop:
    Result.Root = &top();
    return;
  case Opcode::Frame:
    take(8);
    return;
  case Opcode::Mark:
    count();
    return Marks.push_back(Stack.size());
  case Opcode::Pop:
    pop(1);
    return;
  case Opcode::PopMark:
    popToMark();
    return;

  case Opcode::BinPut:
    return remember(takeNumber(1));
  case Opcode::LongBinPut:
    return remember(takeNumber(4));
  case Opcode::Memoize:
    return remember(Memo.size());
  case Opcode::BinGet:
    return recall(takeNumber(1));
  case Opcode::LongBinGet:
    return recall(takeNumber(4));

  case Opcode::None:
    push(Pickled::None);
    return;
  case Opcode::NewTrue:
  case Opcode::NewFalse:
    push(Pickled::Bool);
    return;
  case Opcode::BinInt1:
    return pushInt(takeNumber(1));
  case Opcode::BinInt2:
    return pushInt(takeNumber(2));
  case Opcode::BinInt:
    return pushInt(SignExtend64<32>(takeNumber(4)));
  case Opcode::Long1:
    return pushLong(1);
  case Opcode::Long4:
    return pushLong(4);
  case Opcode::BinFloat:
    push(Pickled::Float).Text = take(8);
    return;
  case Opcode::ShortBinString:
  case Opcode::ShortBinUnicode:
    return pushText(Pickled::String, 1);
  case Opcode::BinString:
  case Opcode::BinUnicode:
    return pushText(Pickled::String, 4);
  case Opcode::BinUnicode8:
    return pushText(Pickled::String, 8);
  case Opcode::ShortBinBytes:
    return pushText(Pickled::Bytes, 1);
  case Opcode::BinBytes:
    return pushText(Pickled::Bytes, 4);
  case Opcode::BinBytes8:
  case Opcode::ByteArray8:
    return pushText(Pickled::Bytes, 8);

  case Opcode::EmptyList:
    return pushAll(Pickled::List, {});
  case Opcode::EmptyDict:
    return pushAll(Pickled::Dict, {});
  case Opcode::EmptySet:
    return pushAll(Pickled::Set, {});
  case Opcode::FrozenSet:
    return pushAll(Pickled::Set, popToMark());
  case Opcode::EmptyTuple:
    return pushAll(Pickled::Tuple, {});
  case Opcode::Tuple1:
    return pushAll(Pickled::Tuple, pop(1));
  case Opcode::Tuple2:
    return pushAll(Pickled::Tuple, pop(2));
  case Opcode::Tuple3:
    return pushAll(Pickled::Tuple, pop(3));
  case Opcode::Tuple:
    return pushAll(Pickled::Tuple, popToMark());
  case Opcode::Append:
    return addItems(Pickled::List, pop(1));
  case Opcode::Appends:
    return addItems(Pickled::List, popToMark());
  case Opcode::AddItems:
    return addItems(Pickled::Set, popToMark());
  case Opcode::SetItem:
    return addEntries(pop(2));
  case Opcode::SetItems:
    return addEntries(popToMark());

  case Opcode::Global: {
    StringRef Module = takeLine();
    return pushGlobal(Module, takeLine());
  }
  case Opcode::StackGlobal: {
    Values Names = pop(2);
    return pushGlobal(Names[0]->Text, Names[1]->Text);
  }
  case Opcode::Reduce:
    return pushCall(Pickled::Call, pop(2));
  case Opcode::NewObj:
    return pushCall(Pickled::Instance, pop(2));
  case Opcode::NewObjEx:
    return pushCall(Pickled::Instance, pop(3));
  case Opcode::Build: {
    const Pickled *State = pop(1).front();
    target(Pickled::Instance).State = State;
    return;
  }
  case Opcode::BinPersId: {
    const Pickled *Id = pop(1).front();
    push(Pickled::Persistent).Arguments = Id;
    return;
  }
  default:
    return fail(text("it has the opcode {0:x2}, which PyTorch does not write",
                     static_cast<unsigned>(Next)));
  }
}

} // namespace

Expected<Pickle> takePickle(StringRef &Bytes) { return Machine(Bytes).run(); }

} // namespace torch_tidy

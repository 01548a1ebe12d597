#include "lib/formats/pt2/Wrapper.h"
#include "lib/formats/pt2/Formula.h"
#include "lib/formats/pt2/Pytree.h"
#include "lib/formats/pt2/WrapperOutputs.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;

namespace torch_tidy {
namespace {

void forEachLine(StringRef Text, function_ref<void(LineMatch &)> Visit) {
  for (StringRef Line : split(Text, '\n'))
    if (LineMatch Match(Line.trim()); !Match("//"))
      Visit(Match);
}

/// The string that is assigned to \p Member: escaped, raw, or in raw pieces.
std::string assignedTo(StringRef Source, StringRef Member) {
  StringRef Rest = Source.split(Member.str() + " =").second.ltrim();
  if (Rest.starts_with("\""))
    return unquote(takeToken(Rest)).value_or("");
  std::string Text;
  for (; Rest.consume_front("R\"("); Rest = Rest.ltrim()) {
    Text += Rest.split(")\"").first;
    Rest = Rest.split(")\"").second;
  }
  return Text;
}

/// What the wrapper shows of one input.
struct Input {
  Port *Is = nullptr;
  std::vector<Extent> Sizes;
  bool IsTested = false, HasFreeStride = false;
  Port::Role Serves = Port::Unused;
  /// Newer releases assert these before its first use.
  std::optional<std::pair<StringRef, StringRef>> SizesAndStrides;
};

class WrapperReader {
public:
  explicit WrapperReader(EntryPoint &Entry) : Entry(Entry) {}

  Error read(StringRef Source) {
    LineMatch Counts(Source.split(": AOTInductorModelBase(").second);
    if (!Counts("%,%,%,") || !Counts.number(0) || !Counts.number(1) ||
        !Counts.number(2))
      return failure("its layout is not one that PyTorch 2.7 to 2.14 write: "
                     "it does not construct an AOTInductorModelBase");
    if (SaturatingAdd<uint64_t>(*Counts.number(0), *Counts.number(1),
                                *Counts.number(2)) > MaxPorts)
      return failure("it has more than the limit of {0} inputs, outputs and "
                     "constants",
                     MaxPorts);
    Entry.Inputs.resize(*Counts.number(0), Port{Saved::Tensor});
    Entry.Outputs.resize(*Counts.number(1), Port{Saved::Tensor});
    Entry.Weights.resize(*Counts.number(2), Port{Saved::Tensor});

    // With the minimal arrayref interface, the work is in a longer name.
    auto [Head, Body] = Counts.Line.split("Model::run_impl");
    if (!Body.contains("::run_impl\n") && !Body.contains("::run_impl\r"))
      return failure("it is truncated, or its layout is not one that PyTorch "
                     "2.7 to 2.14 write: it has no whole run_impl()");
    forEachLine(Head, [&](LineMatch &Line) {
      readDeclaration(Line);
      readTest(Line);
    });
    if (any_of(Entry.Weights, [](const Port &Weight) {
          return Weight.Name.empty() || Weight.Key.empty();
        }))
      return failure("its layout is not one that PyTorch 2.7 to 2.14 write: it "
                     "does not name each constant");
    SmallPtrSet<const Port *, 8> Named;
    for (const auto &Next : Inputs)
      if (!Named.insert(Next.second.Is).second)
        return failure("it is damaged: it gives one input two names");
    nameAfterKeys(assignedTo(Head, "in_spec_"), Entry.Inputs);
    nameAfterKeys(assignedTo(Head, "out_spec_"), Entry.Outputs);

    forEachLine(Body, [&](LineMatch &Line) { readUse(Line); });
    finishInputs();
    OutputFinder Finder(Entry.Outputs);
    for (const auto &[Name, Own] : Inputs)
      Finder.define(Name, withoutLayout(*Own.Is));
    forEachLine(Body, [&](LineMatch &Line) { Finder.read(Line); });
    for (Port &Output : Entry.Outputs)
      resolveSymbols(Output);
    Entry.HasHiddenRelations = hasSizeWithoutFormula(Entry);
    renumberSymbols(Entry);
    return Error::success();
  }

private:
  static Port withoutLayout(const Port &Tensor) {
    Port Plain{Saved::Tensor, Tensor.Dtype, Tensor.Sizes};
    if (Plain.Sizes)
      for (Extent &Size : *Plain.Sizes)
        Size = Size.isStatic() ? Extent::exactly(Size.Min)
                               : Extent{0, Extent::Unbounded, Size.Related};
    return Plain;
  }

  static Port *portAt(std::vector<Port> &Ports, std::optional<int64_t> Index) {
    return Index && size_t(*Index) < Ports.size() ? &Ports[*Index] : nullptr;
  }
  Input *inputCalled(StringRef Name) {
    auto Known = Inputs.find(Name);
    return Known == Inputs.end() ? nullptr : &Known->second;
  }
  Extent *extentAt(StringRef Name, std::optional<int64_t> Axis) {
    Input *Own = inputCalled(Name);
    if (!Own || !Axis || size_t(*Axis) >= MaxRank)
      return nullptr;
    Own->Sizes.resize(std::max<size_t>(Own->Sizes.size(), *Axis + 1));
    return &Own->Sizes[*Axis];
  }

  void readDeclaration(LineMatch &Line) {
    if (Line("inputs_info_[%].name = \"%\";")) {
      if (Port *Own = portAt(Entry.Inputs, Line.number(0)))
        Inputs[Line[1]].Is = Own;
    } else if (Line("constants_info_[%].% = %;")) {
      if (Port *Weight = portAt(Entry.Weights, Line.number(0)))
        readWeight(*Weight, Line[1], Line.Line.split(" = ").second.rtrim(';'));
    }
  }

  static void readWeight(Port &Weight, StringRef Field, StringRef Text) {
    StringRef Name = Text.trim('"');
    bool IsName = Name.size() <= MaxNameBytes && json::isUTF8(Name);
    if (Field == "name" && IsName) {
      Weight.Key = Name;
    } else if (Field == "original_fqn" && IsName) {
      Weight.Name = Name;
    } else if (Field == "dtype") {
      Weight.Dtype = dtypeInPython(Text.split("_dtype_").second.rtrim(')'));
    } else if (Field == "type") {
      Weight.Serves = StringSwitch<Port::Role>(Text.rsplit("::").second)
                          .Case("Parameter)", Port::Parameter)
                          .Case("Buffer)", Port::Buffer)
                          .Case("Unknown)", Port::Required)
                          .Default(Port::Constant);
    } else if (Field == "shape" && Text.count(',') < MaxRank) {
      Weight.Sizes.emplace();
      for (StringRef Size : splitItems(Text.trim("{}")))
        Weight.Sizes->push_back(extentOf(Size));
      for (Extent &Size : *Weight.Sizes)
        Size.Related.reset();
    }
  }

  /// A line of what runs with AOTI_RUNTIME_CHECK_INPUTS=1.
  void readTest(LineMatch &Line) {
    if (Line("int32_t %_expected_dtype = aoti_torch_dtype_%();")) {
      if (Input *Own = inputCalled(Line[0])) {
        Own->Is->Dtype = dtypeInPython(Line[1]);
        Own->IsTested = true;
      }
    } else if (Line("int32_t %_expected_device_type = %;")) {
      if (Input *Own = inputCalled(Line[0]); Own && Entry.Device != "cpu")
        Own->Is->Device = Line[1] == "0" ? "cpu" : Entry.Device;
    } else if (Line("if (% != %_size[%])") && Line.number(0)) {
      if (Extent *Size = extentAt(Line[1], Line.number(2)))
        Size->Min = Size->Max = *Line.number(0);
    } else if (Line("if (% != %_stride[%])")) {
      if (Extent *Size = extentAt(Line[1], Line.number(2)))
        Size->Stride = Line.number(0);
    } else if (Line("if (%_size[%] < %)") && Line.number(2)) {
      if (Extent *Size = extentAt(Line[0], Line.number(1)))
        Size->Min = std::min(*Line.number(2), Size->Max);
    } else if (Line("if (%_size[%] > %)") && Line.number(2)) {
      if (Extent *Size = extentAt(Line[0], Line.number(1)))
        Size->Max = std::max(*Line.number(2), Size->Min);
    }
  }

  /// A line of run_impl().
  void readUse(LineMatch &Line) {
    if (Line("%assert_size_stride(%, {%}, {%}, \"input\"")) {
      if (Input *Own = inputCalled(Line[1]);
          Own && Line[2].count(',') < MaxRank && Line[3].count(',') < MaxRank)
        Own->SizesAndStrides = {Line[2], Line[3]};
    } else if (Line("int64_t s% = %;") && Line.number(0) &&
               isUInt<32>(*Line.number(0))) {
      defineSymbol(*Line.number(0), Line[1]);
    } else if (mayReadValues(Line)) {
      noteReaders(Line.Line);
    }
  }

  /// To hand a tensor on, measure it or free it reads none of its values.
  static bool mayReadValues(LineMatch &Line) {
    if (Line("output_handles["))
      return Line("output_handles[%] = %reinterpret_tensor_wrapper(");
    return !Line("auto % = std::move(inputs[") &&
           !Line("auto %_size = %.sizes();") &&
           !Line("auto %_stride = %.strides();") &&
           !(Line("%.reset();") && isName(Line[0]));
  }

  /// A name in a string is no use, but to take it for one does no harm.
  void noteReaders(StringRef Line) {
    bool CallsAten = Line.contains("aoti_torch_");
    for (StringRef Rest = Line; !Rest.empty();) {
      StringRef Before = Line.drop_back(Rest.size()),
                Word = Rest.take_while(isNameCharacter);
      Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
      Input *Own = Word.empty() ? nullptr : inputCalled(Word);
      if (Own && Own->Serves != Port::Plain)
        Own->Serves = CallsAten && !Rest.starts_with(".data_ptr(") &&
                              !Before.ends_with("reinterpret_tensor_wrapper(")
                          ? Port::Operand
                          : Port::Plain;
    }
  }

  void defineSymbol(uint32_t Symbol, StringRef Formula) {
    LineMatch Is(Formula);
    if (std::optional<Relation> Other = extentOf(Formula).Related;
        Other && Other->Factor == 1 && !Other->Offset) {
      Symbols[Symbol] = canonical(Other->Symbol);
      return;
    }
    Symbols[Symbol] = Symbol;
    ++FreeSymbols;
    if (Is("%_stride[") && inputCalled(Is[0]))
      inputCalled(Is[0])->HasFreeStride = true;
    else if (Is("%_size[%]") && Formula.ends_with("]"))
      if (Extent *Size = extentAt(Is[0], Is.number(1))) {
        Size->Related = Relation{Symbol};
        Defining.push_back(*Size);
      }
  }

  uint32_t canonical(uint32_t Symbol) const {
    auto Known = Symbols.find(Symbol);
    return Known == Symbols.end() ? Symbol : Known->second;
  }
  void resolveSymbols(Port &Tensor) const {
    if (Tensor.Sizes)
      for (Extent &Size : *Tensor.Sizes)
        if (Size.Related)
          Size.Related->Symbol = canonical(Size.Related->Symbol);
  }

  /// 2.7 states no relation. But each size that varies is a rising linear
  /// function of a symbol, so their ranges may leave just one that fits.
  void relateByRange(Extent &Size) const {
    constexpr size_t MostSymbols = 64;
    if (Defining.size() != FreeSymbols || FreeSymbols > MostSymbols ||
        !Size.Min || Size.isStatic() || Size.Related)
      return;
    SmallVector<std::optional<Relation>, 2> Fits;
    for (const Extent &Base : Defining) {
      if (Base.isStatic() || !isInt<31>(Base.Max) || !isInt<31>(Size.Max)) {
        if (isInt<31>(Base.Max) == isInt<31>(Size.Max))
          Fits.push_back(rangeOf(Base) == rangeOf(Size) ? Base.Related
                                                        : std::nullopt);
        continue;
      }
      int64_t Own = Size.Max - Size.Min, Width = Base.Max - Base.Min,
              Offset = Size.Min - Own / Width * Base.Min;
      if (Own % Width == 0 && isInt<32>(Offset))
        Fits.push_back(Relation{Base.Related->Symbol, int32_t(Own / Width),
                                int32_t(Offset)});
    }
    if (Fits.size() == 1)
      Size.Related = Fits.front();
  }

  /// If one stride alone is not a constant, its dimension is the outermost.
  static void guessOrder(Input &Own) {
    std::vector<std::string> Sizes, Strides;
    std::string All = "1";
    for (const Extent &Size : Own.Sizes) {
      Sizes.push_back(Size.isStatic() ? itostr(Size.Min) : "s0");
      if (Size.Stride)
        All += "*" + Sizes.back();
    }
    for (const Extent &Size : Own.Sizes)
      Strides.push_back(Size.Stride ? itostr(*Size.Stride) : All);
    findOrder(*Own.Is, to_vector_of<StringRef>(Sizes),
              to_vector_of<StringRef>(Strides));
  }

  void finishInput(Input &Own, bool TestsEachSize) {
    Port &Tensor = *Own.Is;
    Tensor.Serves = Own.Serves;
    if (!Own.IsTested || (!TestsEachSize && !Own.SizesAndStrides))
      return;
    std::vector<StringRef> Sizes, Strides;
    if (Own.SizesAndStrides) {
      Sizes = splitItems(Own.SizesAndStrides->first);
      Strides = splitItems(Own.SizesAndStrides->second);
      if (Sizes.size() < Own.Sizes.size())
        return;
      Own.Sizes.resize(Sizes.size());
    }
    for (auto [Size, Formula] : zip(Own.Sizes, Sizes))
      if (!Size.isStatic()) {
        Size.Related = extentOf(Formula).Related;
        // The least that several symbols give rests on the assumption below.
        Size.Min = Size.Related ? Size.Min : 0;
      }
    for (Extent &Size : Own.Sizes) {
      if (!Own.SizesAndStrides)
        relateByRange(Size);
      // The compiler takes each symbol to be at least 2, but 0 and 1 run.
      Relation Formula = Size.Related.value_or(Relation());
      if (!Size.isStatic() &&
          Size.Min <= 2 * int64_t(Formula.Factor) + Formula.Offset)
        Size.Min = std::clamp<int64_t>(Formula.Offset, 0, Size.Min);
    }
    Tensor.Sizes = Own.Sizes;
    resolveSymbols(Tensor);
    if (Own.SizesAndStrides)
      findOrder(Tensor, Sizes, Strides);
    else if (!Own.HasFreeStride)
      guessOrder(Own);
  }

  void finishInputs() {
    // With check_lowerbound off, a size may have no test, and so go uncounted.
    bool TestsEachSize = all_of(Inputs, [](const auto &Next) {
      return all_of(Next.second.Sizes, [](const Extent &Size) {
        return Size.Min || Size.isStatic();
      });
    });
    for (auto &Next : Inputs)
      finishInput(Next.second, TestsEachSize);
  }

  EntryPoint &Entry;
  StringMap<Input> Inputs;
  std::map<uint32_t, uint32_t> Symbols; ///< Each with the one that it equals.
  size_t FreeSymbols = 0;
  std::vector<Extent> Defining; ///< The sizes that symbols are read from.
};

} // namespace

Error readWrapper(StringRef Source, EntryPoint &Entry) {
  return WrapperReader(Entry).read(Source);
}

} // namespace torch_tidy

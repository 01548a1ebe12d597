/// \file
/// TorchScript's graphs, as compiler passes walk them.

#include "lib/domains/graph/Graph.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {

/// Something that the graph of \p Owner decides, and that may be a model's.
static Unknown decidedBy(LibraryCall &C, const Datum &Owner) {
  return C.Run.Symbols.fresh(Cause::worse(
      C.Run.lostHere("it comes from a graph"), C.Run.causeOf(Owner)));
}

static Datum anyNumberOf(const Datum &Item) {
  return makeTerm(List{/*IsOpen=*/true}, {Item});
}

static GraphPlace placeOf(const Datum &Node) {
  return Node.is<Neighbour>() ? Node.as<Neighbour>()->Place : GraphPlace();
}

static Datum inputOf(LibraryCall &C, const Datum &Node) {
  uint8_t Distance =
      std::min<uint8_t>(placeOf(Node).Distance + 1, GraphPlace::Farthest);
  return makeTerm(InputEdge{{GraphPlace::Producer, Distance, C.Run.Now.F}},
                  {decidedBy(C, Node)});
}

static Ruling input(LibraryCall &C) {
  C.Run.mayThrow();
  return C.Run.each(
      C.read(0), [&](const Datum &Node) -> Value { return inputOf(C, Node); });
}

static Ruling inputs(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &Node) -> Value {
    return anyNumberOf(inputOf(C, Node));
  });
}

static Ruling producer(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &Edge) -> Value {
    const auto *Input = Edge.as<InputEdge>();
    return makeTerm(Neighbour{Input ? Input->Producer : GraphPlace()},
                    {decidedBy(C, Edge)});
  });
}

static Ruling uses(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &Edge) -> Value {
    Datum User = makeTerm(Neighbour{{GraphPlace::User, 1, C.Run.Now.F}},
                          {decidedBy(C, Edge)});
    // A Use is its user, and an offset.
    return anyNumberOf(makeTerm(List{}, {User, decidedBy(C, Edge)}));
  });
}

static Ruling kind(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &Node) -> Value {
    return makeTerm(KindOfNode{placeOf(Node), C.Run.Now}, {decidedBy(C, Node)});
  });
}

static Value nameOperator(LibraryCall &C, const Twine &Name) {
  OperatorName Named{Symbol(Name.str()), C.Run.Now};
  C.Run.record(Named);
  return makeTerm(Named);
}

/// The variable c10::aten::mm, and its kin.
static Ruling constant(LibraryCall &C) {
  if (C.size() || C.result().Name.text() != "c10::Symbol")
    return std::nullopt;
  return nameOperator(C, C.scope().split("::").second + "::" + C.name());
}

static Ruling fromString(LibraryCall &C) {
  std::optional<Symbol> Name = onlyString(C.read(0));
  if (!Name)
    return std::nullopt;
  return nameOperator(C, C.detail() + Name->text());
}

static void recordTests(LibraryCall &C, const Value &Left, const Value &Right) {
  for (const KindTest &Test : kindTestsOf(Left, Right))
    C.Run.record(Test);
}

static Ruling matches(LibraryCall &C) {
  // A schema reads "aten::add.Tensor(Tensor self, ...)".
  if (std::optional<Symbol> Schema = onlyString(C.read(1)))
    recordTests(C, *kind(C),
                nameOperator(C, Schema->text().take_until([](char Next) {
                  return Next == '(' || Next == '.';
                })));
  return std::nullopt;
}

static Ruling compare(LibraryCall &C) {
  recordTests(C, C.read(0), C.read(1));
  return std::nullopt;
}

static Ruling toNumber(LibraryCall &C) {
  C.Run.record(SymbolAsNumber{shapeOf(C.Run, C.read(0))});
  return std::nullopt;
}

static Ruling create(LibraryCall &C) {
  for (const Alternative &Next : C.read(1))
    if (const auto *Kind = Next.Is.as<OperatorName>())
      C.Run.record(NodeCreated{*Kind});
  return std::nullopt;
}

// clang-format off
constexpr Row CallRows[] = {
  {"torch::jit::Node", "input namedInput", input},
  {"torch::jit::Node", "inputs", inputs},
  {"torch::jit::Node", "kind", kind},
  {"torch::jit::Node", "matches", matches},
  {"torch::jit::Value", "node", producer},
  {"torch::jit::Value", "uses", uses},
  {"torch::jit::Graph", "create insert", create},
  {"c10::aten c10::onnx c10::prim c10::prims c10::cuda", "*", constant},
  {"c10::Symbol", "fromQualString", fromString},
  {"c10::Symbol", "aten", fromString, "aten::"},
  {"c10::Symbol", "onnx", fromString, "onnx::"},
  {"c10::Symbol", "prim", fromString, "prim::"},
  {"c10::Symbol", "operator== operator!=", compare},
  {"c10::Symbol", "<convert>", toNumber},
};
// clang-format on

void addGraphs(Rules &Meanings) { Meanings.add(CallRows); }

} // namespace torch_tidy

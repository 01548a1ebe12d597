// A generated header compiles without a warning, and agrees with direct calls.
// RUN: rm -rf %t && %{python} %S/Inputs/zoo.py %t
// RUN: torch-tidy model header %t/zoo.pt --class park::Zoo --output %t/zoo.h
// RUN: torch-tidy model header %t/small.pt --class Small --output %t/small.h
// RUN: torch-tidy model header %S/Inputs/awkward.yaml --class Net > %t/net.h
// DEFINE: %{strict} = -I%t -Wall -Wextra -Wpedantic -Wshadow -Wconversion
// RUN: c++ %{plain-flags} %{strict} -Werror %s -o %t/run %{link}
// RUN: %t/run %t | FileCheck %s

// Clang has no warning either, and a wrong name or type does not compile.
// DEFINE: %{verify} = -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: clang++ %{flags} %{strict} %{verify} -fsyntax-only -DWRONG %s

// The header depends only on the signature, and gives no findings itself.
// RUN: mkdir %t/.git %t/yaml && cd %t
// RUN: torch-tidy model show zoo.pt --output yaml/zoo.pt
// RUN: torch-tidy model header yaml/zoo.pt --class park::Zoo | diff - zoo.h
// RUN: echo '#include "zoo.h"' > use.cpp
// RUN: torch-tidy check use.cpp -- %{flags}

#define EXACT a macro of the program
#include <termios.h> // It defines B0.

#include "net.h"
#include "small.h"
#include "zoo.h"

#include <iostream>

using c10::IValue;
using park::Zoo;
using torch::Tensor;

#define EXPECT(...) TORCH_CHECK((__VA_ARGS__), #__VA_ARGS__)

static void methods(const Zoo &Typed, torch::jit::Module Direct) {
  Tensor Wave = torch::rand({1, 4});
  auto [First, Second] = Typed.forward(Wave, 3);
  auto Expected = Direct.forward({Wave, 3}).toTuple();
  EXPECT(First.equal(Expected->elements()[0].toTensor()));
  EXPECT(Second.equal(Expected->elements()[1].toTensor()));
  EXPECT(std::get<0>(Typed.forward(Wave, 3, Wave)).equal(First));
  EXPECT(Typed.calls() == 3);

  EXPECT(Typed.scores(Wave).at("energy").equal(Wave.sum()));
  EXPECT(Typed.keywords(1, 2) == Direct.run_method("keywords", 1, 2).toInt());
  EXPECT(Typed.number(Wave).toDouble() ==
         Direct.run_method("number", Wave).toDouble());
  EXPECT(Typed.anything("text").toStringRef() == "text");
  auto Later = Typed.later(Wave).toFuture();
  Later->wait();
  EXPECT(Later->value().toTensor().equal(-Wave));

  c10::Dict<std::string, Tensor> Shared;
  Typed.fill(Shared, Wave);
  EXPECT(Shared.at("filled").equal(Wave));
}

static void defaults(const Zoo &Typed, torch::jit::Module Direct) {
  auto [Text, Scale, Flag, Size, Count, Limit] = Typed.defaults();
  EXPECT(IValue(std::make_tuple(Text, Scale, Flag, Size, *Count, Limit)) ==
         Direct.run_method("defaults"));
  EXPECT(std::get<3>(Typed.defaults("", 1, false, {5, 6})) == 6);
  EXPECT(Typed.delete_(1) == Direct.run_method("delete", 1).toInt());
  EXPECT(Typed.greet() == Direct.run_method("greet").toStringRef());
}

static void composites(const Zoo &Typed) {
  Tensor Wave = torch::rand({1, 4});
  Zoo::Result Decoded = Typed.decode(Wave, {7, 0.25});
  EXPECT(Decoded.spans.at(1).start == 8 && Decoded.best->score == 0.25);

  EXPECT(std::get<int64_t>(Typed.either(int64_t{4})) == 5);
  EXPECT(std::get<std::string>(Typed.either(std::monostate())) == "text");

  std::vector<std::vector<double>> Rows{{1.5}, {}};
  auto Nested = Typed.nested(Rows, {{1, Wave}, {2, std::nullopt}});
  EXPECT(std::get<0>(Nested) == Rows);
  EXPECT(std::get<1>(Nested).at(1)->equal(Wave) && !std::get<1>(Nested).at(2));

  auto [Type, Device, Z, Mode, Counter] =
      Typed.exotic(6, torch::kCPU, {1, 2}, Zoo::Mode::FAST);
  EXPECT(Type == 6 && Device.is_cpu() && Z.imag() == 2);
  EXPECT(Mode == Zoo::Mode::FAST && Counter.add() == 4 && Counter.twice() == 8);
}

static void attributes(Zoo Typed, const torch::jit::Module &Direct) {
  EXPECT(Typed.rate() == 16000 && Typed.blank() == 0 && !Typed.cache());
  EXPECT(Typed.title() == Direct.attr("title").toStringRef());
  EXPECT(std::get<1>(Typed.window()) == 4 && Typed.place().is_cpu());
  Typed.set_doubled(10);
  EXPECT(Direct.attr("rate").toInt() == 5 && Typed.doubled() == 10);
  Typed.set_names({"x", "y"});
  EXPECT(Direct.attr("names").toListRef()[1].toStringRef() == "y");
  Typed.set_table({{"k", {1, 2}}});
  EXPECT(Typed.table().at("k").size() == 2);
  Typed.set_cache(Typed.gain());
  EXPECT(Direct.attr("cache").isTensor());
}

static void submodules(Zoo Typed) {
  Tensor Wave = torch::rand({1, 4});
  EXPECT(Typed.layers()._0().bias().size(0) == 4 && Typed.layers().len() == 2);
  EXPECT(std::get<0>(Typed.lstm().forward_0(Wave)).size(1) == 4);
  EXPECT(Typed.heads().grC3B6C39Fe().factor() == 2);
  Typed.heads().new_().set_factor(3);
  EXPECT(Typed.heads().a_b().forward(Wave).equal(Wave * 2));
  Typed.set_stage(Zoo::Stage(Typed.heads().new_().unwrap()));
  EXPECT(Typed.stage().forward(Wave).equal(Wave * 3));
}

#ifdef WRONG
void wrong(Zoo Typed, Tensor Wave) {
  Typed.samplerate();                // expected-error {{no member named}}
  Typed.forward(Wave);               // expected-error {{too few arguments}}
  Typed.forward(Wave, "8k");         // expected-error {{cannot initialize}}
  Typed.set_blank(1);                // expected-error {{no member named}}
  Tensor A = Typed.forward(Wave, 1); // expected-error {{no viable conversion}}
  // expected-error@+1 {{no viable conversion}}
  Tensor B = Typed.layers()._1().bias();
}
#endif

static void construct(const std::string &File) {
  try {
    Small Typed(torch::jit::load(File));
    std::cout << "matches " << Typed.rate() << "\n";
  } catch (const c10::Error &Problem) {
    std::cout << Problem.what_without_backtrace() << "\n";
  }
}

int main(int, char **Arguments) {
  std::string Folder = Arguments[1];
  torch::jit::Module Direct = torch::jit::load(Folder + "/zoo.pt");
  Zoo Typed(Direct);
  methods(Typed, Direct);
  defaults(Typed, Direct);
  composites(Typed);
  attributes(Typed, Direct);
  submodules(Typed);

  // CHECK: matches 8000
  construct(Folder + "/small.pt");
  // CHECK-NEXT: matches 44100
  construct(Folder + "/extended.pt");
  // CHECK-NEXT: the model does not match class Small; load the model that it is for, or run 'torch-tidy model header' again:
  // CHECK-NEXT: forward: expected (wave: Tensor, gain: float = 1.) -> Dict[str, Tensor], but found (wave: Tensor, gain: float = 2.) -> Dict[str, Tensor]
  // CHECK-NEXT: calls: expected int, but found a constant
  // CHECK-NEXT: rate: expected int, but found float
  // CHECK-NEXT: proj.bias: expected Tensor, but found NoneType
  // CHECK-NEXT: blank: expected int, but found nothing
  construct(Folder + "/changed.pt");
}

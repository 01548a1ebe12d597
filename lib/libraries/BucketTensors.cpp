/// \file
/// What ATen and IValue do with a bucket's gradients. Each rule leaves a call
/// that is given none to the next.

#include "lib/domains/gpu/Buckets.h"
#include "lib/domains/gpu/Nesting.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/LibraryCall.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

static bool isTensor(LibraryCall &C, const CppType &T) {
  return C.Run.Code.findBase(T, "at::TensorBase");
}
static bool isFollowed(LibraryCall &C, size_t Index = 0) {
  return Index < C.size() && holdsBucketTensor(C.read(Index));
}
static const Cause *notFollowed(LibraryCall &C) {
  return C.Run.lostHere("it is given to '" + C.name() + "'");
}
static Value computed(LibraryCall &C) {
  return C.unknown(C.Run.lostHere(
      "the result of '" + C.name() + "' is not followed", Cause::Data));
}

/// Runs \p Case for each BucketTensor that the operand \p Index may be.
static Ruling
eachTensor(LibraryCall &C,
           function_ref<Value(const Datum &, const BucketTensor &)> Case,
           size_t Index = 0) {
  if (!isFollowed(C, Index) || !isTensor(C, C.type(Index)))
    return std::nullopt;
  return C.Run.each(C.read(Index), [&](const Datum &One) {
    const auto *View = One.as<BucketTensor>();
    return View ? Case(One, *View) : computed(C);
  });
}

/// What an operator that writes to its first operand returns.
static Value written(LibraryCall &C) {
  return C.result().Is == CppType::Void ? Null{} : C.reference(C.address(0));
}

// Views.

static Ruling sameElements(LibraryCall &C) {
  // view(dtype) reads the same bytes as other numbers.
  if (C.isA(1, "c10::ScalarType"))
    return std::nullopt;
  return eachTensor(C, [](const Datum &One, auto &) { return One; });
}

static Value pieceOf(LibraryCall &C, const Datum &Tensor) {
  return viewOf(C.Run, Tensor, [&](BucketTensor &View) {
    View.Covers = View.Covers == BucketTensor::Whole ? BucketTensor::Piece
                                                     : BucketTensor::Uncertain;
    View.Cut = C.Run.Now;
  });
}

static Ruling piece(LibraryCall &C) {
  return eachTensor(C,
                    [&](const Datum &One, auto &) { return pieceOf(C, One); });
}

static Value piecesOf(LibraryCall &C, const Value &Tensor) {
  return C.Run.each(Tensor, [&](const Datum &One) -> Value {
    if (const auto *View = One.as<BucketTensor>();
        View && View->Covers == BucketTensor::Whole)
      return makeTerm(Pieces{}, {pieceOf(C, One)});
    loseContents(C.Run, One, notFollowed(C));
    return computed(C);
  });
}

static Ruling pieces(LibraryCall &C) {
  return isFollowed(C) ? Ruling(piecesOf(C, C.read(0))) : std::nullopt;
}

/// Whether each turn of the range-based `for` \p At runs the same statements.
static bool treatsAllAlike(Site At) {
  const auto *Loop = At.At->as<node::ForEach>();
  if (!Loop)
    return false;
  for (SmallVector<NodeId> Pending{Loop->Body}; !Pending.empty();) {
    const Node &Next = (*At.F)[Pending.pop_back_val()];
    if (Next.as<node::Choice>() || Next.as<node::Switch>() ||
        Next.as<node::Jump>() || Next.as<node::Return>())
      return false;
    Next.forEachOperand([&](NodeId Part) {
      if (Part)
        Pending.push_back(Part);
    });
  }
  return true;
}

/// To do the same with each piece is to do it with the whole.
static Ruling usePieces(LibraryCall &C) {
  if (!C.hasObject() || !C.read(0).only<Pieces>())
    return std::nullopt;
  // The second turn repeats what the loop does to other tensors.
  if (C.name() == "<items>" && treatsAllAlike(C.Run.Now))
    return makeTerm(List{}, {wholeOf(C.Run, C.read(0)),
                             newTensor(C.Run, Dtype::OfBucket,
                                       C.Run.Symbols.fresh(C.Run.lostHere(
                                           "it is one piece of the bucket")))});
  if (is_contained({"operator[]", "at", "front", "back"}, C.name()))
    return C.read(0).begin()->Is.parts()[0];
  if (C.name() != "size" && C.name() != "empty")
    loseContents(
        C.Run, C.read(0),
        C.name() == "<items>"
            ? C.Run.lostHere("this loop may not treat each piece alike")
            : notFollowed(C));
  return std::nullopt;
}

// Dtypes and copies.

static Dtype dtypeOf(const Datum &Given) {
  if (const auto *Tensor = Given.as<BucketTensor>())
    return Tensor->Holds;
  if (const auto *Taken = Given.as<DtypeOf>())
    return Taken->Is;
  if (auto Items = itemsOf(Given);
      Items && Items->size() == 1 && Items->front().size() == 1)
    return dtypeOf(Items->front().begin()->Is);
  if (!Given.is<Integer>())
    return Dtype::Unknown;
  // c10::ScalarType's values are part of libtorch's binary interface.
  switch (Given.as<Integer>()->Number) {
  case 5:
    return Dtype::Half;
  case 6:
    return Dtype::Float;
  case 7:
    return Dtype::Double;
  case 15:
    return Dtype::BFloat16;
  default:
    return Dtype::Other;
  }
}

/// Runs \p Case for each dtype that the operands from \p First on ask for.
static Value eachDtype(LibraryCall &C, size_t First, Dtype Otherwise,
                       function_ref<Value(Dtype)> Case) {
  for (const Argument &Given : C.from(First))
    if (!Given.IsDefault &&
        (isTensor(C, *Given.Type) ||
         is_contained(
             {"c10::ScalarType", "c10::TensorOptions", "caffe2::TypeMeta"},
             Given.Type->Name.text()) ||
         C.Run.Code.argument(*Given.Type).Name.text() == "c10::ScalarType"))
      return C.Run.each(C.Dispatch.read(Given),
                        [&](const Datum &One) { return Case(dtypeOf(One)); });
  return Case(Otherwise);
}

static Ruling takeDtype(LibraryCall &C) {
  return eachTensor(C, [](const Datum &, const BucketTensor &View) {
    return makeTerm(DtypeOf{View.Holds});
  });
}

static Ruling chooseDtype(LibraryCall &C) {
  if (C.size() != size_t(1 + C.hasObject()))
    return std::nullopt;
  Value Chosen = eachDtype(C, C.hasObject(), Dtype::Unknown,
                           [](Dtype Is) { return makeTerm(DtypeOf{Is}); });
  return Chosen == Value(makeTerm(DtypeOf{Dtype::Unknown})) ? std::nullopt
                                                            : Ruling(Chosen);
}

static Ruling convert(LibraryCall &C) {
  return eachTensor(C, [&](const Datum &One, const BucketTensor &From) {
    return eachDtype(C, 1, From.Holds, [&](Dtype To) {
      auto Flags = make_filter_range(C.from(1), [](const Argument &Given) {
        return Given.Type->Is == CppType::Bool;
      });
      // It gives the tensor itself if that is as it is asked to be. A hook that
      // compresses is taken to get a bucket that is not compressed already.
      bool MayMove = C.name() == "cpu" || C.name() == "cuda" ||
                     C.isA(1, "c10::Device") || C.isA(1, "c10::TensorOptions");
      Condition Copies = Condition::when(To != From.Holds);
      if ((To == From.Holds && MayMove) || To == Dtype::Unknown ||
          From.Holds == Dtype::Unknown ||
          (To == Dtype::Float && From.Holds == Dtype::OfBucket) ||
          (To == Dtype::OfBucket && From.Holds == Dtype::Float))
        Copies = C.Run.Symbols.freshCondition(
            C.Run.lostHere("this may give the same tensor, or a copy"));
      if (range_size(Flags) == 2)
        Copies |= C.Run.truth(C.Dispatch.read(*std::next(Flags.begin())));
      return Value::choice(Copies, newTensor(C.Run, To, contentsOf(C.Run, One)),
                           One);
    });
  });
}

static Ruling clone(LibraryCall &C) {
  return eachTensor(C, [&](const Datum &One, const BucketTensor &View) {
    return newTensor(C.Run, View.Holds, contentsOf(C.Run, One));
  });
}

static Ruling makeBlank(LibraryCall &C) {
  auto Make = [&](size_t First, Dtype Otherwise) {
    return eachDtype(C, First, Otherwise, [&](Dtype Is) {
      return newTensor(C.Run, Is, blankContents());
    });
  };
  if (!C.size() || !isTensor(C, C.type(0)))
    return Make(0, Dtype::Float);
  return C.Run.each(C.read(0),
                    [&](const Datum &Like) { return Make(1, dtypeOf(Like)); });
}

static Ruling copyInto(LibraryCall &C) {
  if (!isFollowed(C) || !C.isA(1, "at::TensorBase"))
    return std::nullopt;
  Value Target = C.read(0), New = contentsOf(C.Run, C.read(1));
  writeContents(C.Run, Target,
                C.Run.each(contentsOf(C.Run, Target), [&](const Datum &Old) {
                  return Old.is<Gradients>() && Old.as<Gradients>()->IsRaced
                             ? Old
                             : New;
                }));
  return written(C);
}

// Arithmetic.

static Ruling number(LibraryCall &C) {
  return C.size() == 1 && !C.hasObject() ? Ruling(C.read(0)) : std::nullopt;
}

static Ruling scale(LibraryCall &C) {
  Frame &Run = C.Run;
  bool Divides = C.detail() == "/", HasOut = C.name().ends_with("_out");
  bool IsInPlace = C.name().ends_with("_") || C.name().ends_with("=");
  size_t Subject = HasOut, Factor = HasOut + 1;
  // A third operand is a way to round.
  if (C.given() != Factor + 1)
    return std::nullopt;
  if (!Divides && !IsInPlace && !isFollowed(C, Subject))
    std::swap(Subject, Factor);
  if (!isFollowed(C, Subject))
    return std::nullopt;
  bool IsWrittenOut =
      C.written() && Factor >= C.hasObject() &&
      isWrittenNumber(*Run.Now.F,
                      C.written()->Arguments[Factor - C.hasObject()].Item);
  Value Tensor = wholeOf(Run, C.read(Subject)), Old = contentsOf(Run, Tensor);
  Value New = scaled(Run, Old, C.read(Factor), Divides, IsWrittenOut);
  if (IsInPlace || HasOut) {
    writeContents(Run, HasOut ? C.read(0) : Tensor, New);
    return written(C);
  }
  if (C.written() && C.written()->Written.IsDiscarded)
    Run.each(Tensor, [&](const Datum &One) -> Value {
      if (One.is<BucketTensor>())
        Run.store(One.parts()[0], changeContents(Run, Run.load(One.parts()[0]),
                                                 [&](Gradients &Held) {
                                                   Held.Discarded = Run.Now;
                                                   return nullptr;
                                                 }));
      return {};
    });
  return eachTensor(
      C,
      [&](const Datum &, const BucketTensor &View) {
        return newTensor(Run, View.Holds, New.under(Run.Here));
      },
      Subject);
}

/// Its result shares no memory with its operands.
static Ruling measure(LibraryCall &C) {
  return isFollowed(C) ? Ruling(computed(C)) : std::nullopt;
}

/// A bucket is never empty.
static Ruling countElements(LibraryCall &C) {
  Value Tensor = C.read(0);
  if (!Tensor.only<BucketTensor>() ||
      Tensor.only<BucketTensor>()->Covers != BucketTensor::Whole)
    return std::nullopt;
  return C.Run.Symbols.fresh(C.Run.lostHere("it is the bucket's length"),
                             {1, INT64_MAX});
}

static bool leadsToNoMemory(const CppType &T) {
  return T.Is == CppType::Record
             ? is_contained({"c10::ArrayRef", "c10::Device", "c10::Scalar",
                             "c10::SymInt", "std::basic_ostream",
                             "std::basic_string"},
                            T.Name.text())
             : T.Is != CppType::Pointer;
}

/// By ATen's conventions, a name says what an operator writes, and only its
/// first tensor can share memory with its result.
static Ruling otherOperator(LibraryCall &C) {
  StringRef Name = C.name();
  bool Rebinds = Name == "set_" || Name == "set_data";
  if (Rebinds || Name.ends_with("_outf") ||
      (Name.ends_with("_out") && !isTensor(C, C.result()))) {
    for (size_t Index = 0; Index < C.size(); ++Index)
      loseContents(C.Run, C.read(Index), notFollowed(C));
    if (Rebinds && isFollowed(C))
      C.Run.store(C.address(0), C.Run.Symbols.fresh(notFollowed(C)));
  } else if (!isFollowed(C)) {
    return std::nullopt;
  } else if (Name.ends_with("_") || Name.ends_with("_out") ||
             (Name.ends_with("=") && C.request().YieldsAddress)) {
    loseContents(C.Run, C.read(0), notFollowed(C), Reach::Beyond);
  } else if (isTensor(C, C.result()) && isTensor(C, C.type(0))) {
    return viewOf(C.Run, C.read(0), [&](BucketTensor &View) {
      View = {Dtype::Unknown, BucketTensor::Uncertain, C.Run.Now};
    });
  } else if (!leadsToNoMemory(C.result())) {
    loseContents(C.Run, C.read(0), notFollowed(C));
  }
  return std::nullopt;
}

/// To assign to a temporary tensor is to copy into its memory.
static Ruling assignToView(LibraryCall &C) {
  if (C.written() && C.written()->Object &&
      (*C.Run.Now.F)[C.written()->Object->Item].as<node::Storage>())
    loseContents(C.Run, C.read(0), notFollowed(C), Reach::Beyond);
  return std::nullopt;
}

// IValues and their lists, which are what they hold.

static Ruling hold(LibraryCall &C) {
  return C.given() == 1 && isFollowed(C) ? Ruling(C.read(0)) : std::nullopt;
}

static Ruling unbox(LibraryCall &C) {
  if (!isFollowed(C))
    return std::nullopt;
  bool WantsTensor = isTensor(C, C.result()) || C.name() == "isTensor";
  return C.Run.each(C.read(0), [&](const Datum &Held) -> Value {
    if (!holdsBucketTensor(Held))
      return C.unknown(notFollowed(C));
    bool Suits = Held.is<BucketTensor>() == WantsTensor;
    if (C.result().Is == CppType::Bool)
      return Integer{Suits && C.detail() != "no"};
    if (Suits)
      return Held;
    if (C.Run.handlerFor(Symbol("c10::Error")) != node::Handler::Recovers)
      C.Run.record(Misconverted{});
    loseContents(C.Run, Held, notFollowed(C));
    return C.unknown(notFollowed(C));
  });
}

static Ruling itemOfList(LibraryCall &C) {
  if (!isFollowed(C) || !C.read(0).only<List>() || !C.read(1).only<Integer>())
    return std::nullopt;
  return C.Run.load(
      Frame::partOf(C.address(0), C.read(1).only<Integer>()->Number));
}

static Ruling lengthOfList(LibraryCall &C) {
  Value Whole = C.read(0);
  if (!isFollowed(C) || Whole.size() != 1 || !itemsOf(Whole.begin()->Is))
    return std::nullopt;
  size_t Size = Whole.begin()->Is.parts().size();
  return Integer{C.name() == "empty" ? Size == 0 : int64_t(Size)};
}

/// The other rules for these calls take no tensor to lead to memory.
static Ruling loseOperands(LibraryCall &C) {
  for (size_t Index = 0; Index < C.size(); ++Index)
    loseContents(C.Run, C.read(Index), notFollowed(C));
  return std::nullopt;
}

// Buckets.

static Ruling makeBucket(LibraryCall &C) {
  if (C.hasObject() || !C.isA(2, "at::TensorBase"))
    return std::nullopt;
  return makeTerm(Bucket{}, {C.read(2), C.Run.Symbols.fresh(C.Run.lostHere(
                                            "the hook makes this bucket"))});
}

static Ruling useBucket(LibraryCall &C) {
  if (!C.read(0).only<Bucket>())
    return std::nullopt;
  Value Buffer = Frame::partOf(C.address(0), 0);
  if (C.name() == "setBuffer") {
    C.Run.store(Buffer, C.read(1));
    return Null{};
  }
  if (C.name() == "getGradients")
    return piecesOf(C, C.Run.load(Buffer));
  if (C.name().starts_with("getBuffer"))
    return C.reference(Buffer);
  return C.Run.each(C.Run.load(Frame::partOf(C.address(0), 1)),
                    [&](const Datum &Which) {
                      return C.Run.derive(C.result(), Symbol(C.name()), Which);
                    });
}

constexpr char Tensor[] = "at::TensorBase";
constexpr char ATen[] = "at::TensorBase at torch";
constexpr char IValue[] = "c10::IValue";
constexpr char Element[] = "c10::impl::ListElementReference";

// clang-format off
constexpr Row Rows[] = {
  {"c10d::GradBucket", "<new>", makeBucket},
  {"c10d::GradBucket", "getBuffer getBufferRef setBuffer getGradients getIndex isLast getParameters getSparseGradIndices", useBucket},

  {ATen, "view view_as reshape reshape_as flatten ravel contiguous detach alias data variable_data tensor_data squeeze unsqueeze", sameElements},
  {ATen, "narrow slice select", piece},
  {ATen, "chunk split split_with_sizes tensor_split unbind", pieces},
  {"std::vector c10::ArrayRef", "*", usePieces},

  {Tensor, "scalar_type dtype options", takeDtype},
  {"c10::TensorOptions", "<new> dtype", chooseDtype},
  {"c10 at torch", "dtype", chooseDtype},
  {Tensor, "to toType type_as cpu cuda", convert},
  {ATen, "clone", clone},
  {ATen, "empty zeros empty_like zeros_like new_empty new_zeros", makeBlank},
  {Tensor, "numel", countElements},
  {Tensor, "copy_", copyInto},
  {Tensor, "<assign>", assignToView},

  {"c10::Scalar", "<new>", number},
  {ATen, "div div_ div_out divide divide_ true_divide true_divide_ operator/ operator/= _foreach_div_", scale, "/"},
  {ATen, "mul mul_ mul_out multiply multiply_ operator* operator*= _foreach_mul_", scale},
  {ATen, "abs add all amax amin any clamp count_nonzero dot eq exp ge gt isfinite isinf isnan le linalg_norm linalg_vector_norm log lt max mean min "
         "ne neg norm pow round sign sqrt square std sub sum topk var where operator+ operator- operator== operator!= operator< operator> operator<= operator>=", measure},
  {"at::TensorBase at torch at::native", "*", otherOperator},

  {"c10::IValue c10::List", "<new>", hold},
  {"c10::List", "vec <items>", hold},
  {Element, "get <convert>", hold},
  {IValue, "toTensor toTensorVector toTensorList toList toListRef isTensor isTensorList isList", unbox},
  {IValue, "isPyObject isNone isTuple", unbox, "no"},
  {"c10::List", "get extract operator[]", itemOfList},
  {"c10::List", "size empty", lengthOfList},
  {"c10::IValue c10::List c10::Dict c10::ivalue::Tuple c10::impl::ListElementReference torch::autograd torch::nn::functional torch::nn::init torch::linalg torch::fft torch::special "
   "torch::nn::Module torch::nn::ModuleHolder torch::nn::AnyModule torch::jit::Object torch::jit::mobile::Module torch::jit::Method", "*", loseOperands},
};
// clang-format on

void preferBucketTensors(Rules &Meanings) { Meanings.prefer(Rows); }

} // namespace torch_tidy

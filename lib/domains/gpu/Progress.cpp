#include "lib/domains/gpu/Progress.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A token points to its index here.
struct Tasks {
  std::vector<TaskState> States;
};

} // namespace

static Pointer tasksSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!tasks")};
}
static Pointer callbackSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!callback")};
}

/// \p Old after \p Change. What is not known stays so.
static Value changed(Frame &Run, const Value &Old,
                     function_ref<void(std::vector<TaskState> &)> Change) {
  return Run.each(Old, [&](const Datum &One) -> Value {
    if (!One.is<Tasks>())
      return One;
    Tasks New = *One.as<Tasks>();
    Change(New.States);
    return makeTerm(std::move(New));
  });
}

static void mayFinish(MutableArrayRef<TaskState> States) {
  for (TaskState &State : States)
    State = std::max(State, TaskState::MayBeDone);
}

void beginTasks(Frame &Run) {
  Run.store(tasksSlot(Run), makeTerm(Tasks{}));
  Run.store(callbackSlot(Run), Null{});
}

Value progress(Frame &Run) { return Run.load(tasksSlot(Run)); }
Value runningCallback(Frame &Run) { return Run.load(callbackSlot(Run)); }

Value startTask(Frame &Run, TaskState Is) {
  Value Before = progress(Run);
  Run.store(tasksSlot(Run),
            changed(Run, Before, [&](auto &States) { States.push_back(Is); }));
  return Run.allocate(Run.each(Before, [](const Datum &One) -> Value {
    return One.is<Tasks>() ? Integer{int64_t(One.as<Tasks>()->States.size())}
                           : One;
  }));
}

Value eachState(Frame &Run, const Value &Token,
                function_ref<Value(TaskState)> Case) {
  return Run.each(Token, [&](const Datum &Address) {
    if (Address.is<Null>())
      return Case(TaskState::Done);
    return Run.each(Run.load(Address), [&](const Datum &Which) {
      return Run.each(progress(Run), [&](const Datum &Now) {
        const auto *Index = Which.as<Integer>();
        const auto *Known = Now.as<Tasks>();
        return Case(Index && Known &&
                            size_t(Index->Number) < Known->States.size()
                        ? Known->States[Index->Number]
                        : TaskState::MayBeDone);
      });
    });
  });
}

Value progressAfter(Frame &Run, const Value &Token) {
  return Run.each(Run.load(Token), [&](const Datum &Which) {
    return changed(Run, progress(Run), [&](auto &States) {
      const auto *Index = Which.as<Integer>();
      if (!Index || size_t(Index->Number) >= States.size())
        return mayFinish(States);
      // NCCL runs collectives in order, and Gloo does not.
      mayFinish(MutableArrayRef(States).take_front(Index->Number));
      States[Index->Number] = TaskState::Done;
    });
  });
}

void advanceTo(Frame &Run, const Value &Reached) {
  Run.store(tasksSlot(Run), Run.each(Reached, [&](const Datum &Other) {
    return changed(Run, progress(Run), [&](auto &States) {
      if (!Other.is<Tasks>())
        return mayFinish(States);
      for (auto [Own, Theirs] : zip(States, Other.as<Tasks>()->States))
        Own = std::max(Own, Theirs);
    });
  }));
}

void mayFinishAll(Frame &Run) { advanceTo(Run, Null{}); }

void mayBeSignalled(Frame &Run) {
  Run.store(tasksSlot(Run), changed(Run, progress(Run), [](auto &States) {
              if (is_contained(States, TaskState::MayBeDone))
                mayFinish(States);
            }));
}

Value runCallback(Frame &Run, const Value &Reached,
                  function_ref<void()> Callback) {
  // Those who wait for a Future are woken before its callbacks run.
  Value Own = startTask(Run, TaskState::MayBeDone);
  Value Before = progress(Run), Outer = runningCallback(Run);
  advanceTo(Run, Reached);
  Run.each(Run.load(Own), [&](const Datum &Which) -> Value {
    if (const auto *Index = Which.as<Integer>())
      Run.store(tasksSlot(Run), changed(Run, progress(Run), [&](auto &States) {
                  States[Index->Number] = TaskState::Done;
                }));
    return {};
  });
  Run.store(callbackSlot(Run), Own);
  Callback();
  Run.store(callbackSlot(Run), Outer);

  Value After = progress(Run);
  Run.store(tasksSlot(Run), Run.each(Before, [&](const Datum &Old) {
    return changed(Run, After.under(Run.Here), [&](auto &States) {
      std::fill(States.begin(), States.end(), TaskState::MayBeDone);
      if (const auto *Known = Old.as<Tasks>())
        for (auto [State, Earlier] : zip(States, Known->States))
          State = Earlier;
    });
  }));
  return After;
}

} // namespace torch_tidy

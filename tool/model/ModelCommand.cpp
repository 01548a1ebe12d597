#include "lib/codegen/Header.h"
#include "lib/formats/ReadSignature.h"
#include "lib/signature/Diff.h"
#include "lib/signature/SignatureYaml.h"
#include "lib/support/Text.h"
#include "tool/cli/Command.h"
#include "tool/fix/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace torch_tidy;

static Expected<ExitStatus> runModel();

static Command ModelCommand("model",
                            "Show a model's signature, compare two models, or "
                            "write a typed header",
                            runModel);
static cl::OptionCategory ModelOptions("Model options");
static cl::list<std::string>
    Words(cl::Positional, cl::sub(ModelCommand), cl::cat(ModelOptions),
          cl::desc("show FILE | diff OLD NEW | header FILE --class NAME"));
static cl::opt<std::string>
    ClassName("class", cl::sub(ModelCommand), cl::cat(ModelOptions),
              cl::value_desc("name"),
              cl::desc("The header's class, with a namespace if you wish"));
static cl::opt<std::string>
    Output("output", cl::sub(ModelCommand), cl::cat(ModelOptions),
           cl::value_desc("file"),
           cl::desc("Write here instead of to standard output"));

namespace {

struct Result {
  std::string Text;
  ExitStatus Status = ExitStatus::Clean;
};

struct Action {
  StringRef Name;
  StringRef Operands;
  size_t ModelCount;
  Expected<Result> (*Run)(ArrayRef<Signature> Models);
};

} // namespace

static Expected<Result> show(ArrayRef<Signature> Models) {
  return Result{toYaml(Models.front())};
}

static Expected<Result> compare(ArrayRef<Signature> Models) {
  std::vector<Change> Changes = diff(Models.front(), Models.back());
  auto Compatible =
      std::stable_partition(Changes.begin(), Changes.end(),
                            [](const Change &Each) { return Each.CanBreak; });
  size_t Breaking = Compatible - Changes.begin();
  std::string Text;
  for (const Change &Each : Changes)
    Text += text("{0}: {1}: {2}\n", Each.CanBreak ? "breaking" : "compatible",
                 Each.Path, Each.Description);
  Text += text("{0}, of which {1} can break a caller\n",
               counted(Changes.size(), "change"), Breaking);
  return Result{Text, Breaking ? ExitStatus::Findings : ExitStatus::Clean};
}

static Expected<Result> header(ArrayRef<Signature> Models) {
  Expected<std::string> Text =
      generateHeader(Models.front(), ClassName, sys::path::filename(Words[1]));
  if (!Text)
    return Text.takeError();
  return Result{std::move(*Text)};
}

static const Action Actions[] = {
    {"show", "FILE", 1, show},
    {"diff", "OLD NEW", 2, compare},
    {"header", "FILE --class NAME", 1, header},
};

static Expected<const Action *> chooseAction() {
  std::vector<std::string> Names;
  for (const Action &Each : Actions) {
    Names.push_back(Each.Name.str());
    if (Words.empty() || Words.front() != Each.Name)
      continue;
    if (Words.size() != Each.ModelCount + 1 ||
        ClassName.empty() == Each.Operands.contains("--class"))
      return failure("usage: torch-tidy model {0} {1} [--output FILE]",
                     Each.Name, Each.Operands);
    return &Each;
  }
  if (Words.empty())
    return failure("usage: torch-tidy model {0}", Words.HelpStr);
  return createStringError(unknownName("action", Words.front(), Names));
}

static Expected<ExitStatus> runModel() {
  Expected<const Action *> Chosen = chooseAction();
  if (!Chosen)
    return Chosen.takeError();
  std::vector<Signature> Models;
  for (const std::string &Path : drop_begin(Words)) {
    if (sys::fs::equivalent(Path, Output))
      return failure("--output would overwrite {0}", Path);
    if (Error Problem = readSignature(Path).moveInto(Models.emplace_back()))
      return Problem;
  }
  Expected<Result> Done = (*Chosen)->Run(Models);
  if (!Done)
    return Done.takeError();
  if (Error Problem = writeOutput(Output, Done->Text))
    return Problem;
  return Done->Status;
}

#include "lib/codegen/Header.h"
#include "lib/formats/ReadSignature.h"
#include "lib/signature/Diff.h"
#include "lib/signature/Merge.h"
#include "lib/signature/SignatureYaml.h"
#include "lib/support/Text.h"
#include "tool/cli/InputOptions.h"
#include "tool/driver/Progress.h"
#include "tool/fix/Files.h"
#include "tool/model/UsedBy.h"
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
          cl::desc("show FILE | diff OLD NEW | header FILE... --class NAME"));
static cl::opt<std::string>
    ClassName("class", cl::sub(ModelCommand), cl::cat(ModelOptions),
              cl::value_desc("name"),
              cl::desc("The header's class, with a namespace if you wish"));
static cl::opt<std::string>
    Output("output", cl::sub(ModelCommand), cl::cat(ModelOptions),
           cl::value_desc("file"),
           cl::desc("Write here instead of to standard output"));
static cl::list<std::string>
    Only("only", cl::CommaSeparated, cl::sub(ModelCommand),
         cl::cat(ModelOptions), cl::value_desc("name,..."),
         cl::desc("Give the class just these members, as dotted paths;\n"
                  "one that ends in '?' is optional"));
static cl::opt<std::string>
    UsedBy("used-by", cl::sub(ModelCommand), cl::cat(ModelOptions),
           cl::value_desc("BUILD_DIR"),
           cl::desc("Keep to the members that this build's code uses"));
static RunOptions Analyser(ModelCommand);

namespace {

struct Result {
  std::string Text;
  ExitStatus Status = ExitStatus::Clean;
};

struct Action {
  StringRef Name;
  StringRef Operands;
  size_t Fewest, Most; ///< Models.
  Expected<Result> (*Run)(ArrayRef<Signature> Models);
};

} // namespace

static Expected<Result> show(ArrayRef<Signature> Models) {
  return Result{toYaml(Models.front())};
}

static Expected<Result> compare(ArrayRef<Signature> Models) {
  std::vector<Change> Changes = diff(Models.front(), Models.back());
  if (!UsedBy.empty()) {
    Expected<Project> Code = Analyser.openWhole(UsedBy);
    if (!Code)
      return Code.takeError();
    Expected<std::vector<Break>> Met =
        findBreaks(*Code, Words[1], Words[2], Changes);
    if (!Met)
      return Met.takeError();
    return Result{printBreaks(*Met, Code->Run.Root),
                  Met->empty() ? ExitStatus::Clean : ExitStatus::Findings};
  }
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

static Expected<Needs> parseOnly(const Signature &Model) {
  Needs Wanted;
  for (StringRef Name : Only) {
    Name = Name.trim();
    bool IsTested = Name.consume_back("?");
    if (is_contained(split(Name, '.'), ""))
      return failure("--only takes names such as forward,encoder.rate, but "
                     "was given '{0}'",
                     join(Only, ","));
    if (IsTested && Model.Is == Format::Package)
      return failure("'{0}' cannot be optional, as the class of a package "
                     "loads each of its models",
                     Name);
    Wanted[Name.str()] = {IsTested, /*IsWhole=*/true};
  }
  return Wanted;
}

static Error refuseMissing(const Merged &All, StringRef Path,
                           ArrayRef<std::string> Files) {
  StringRef Who = UsedBy.empty() ? "--only names" : "the code uses";
  if (is_contained(All.Conflicts, Path))
    return failure("{0} '{1}', on whose type {2} disagree", Who, Path,
                   listInProse(Files));
  StringRef Name = Path.substr(Path.rfind('.') + 1),
            Prefix = Path.drop_back(Name.size());
  std::vector<std::string> Names;
  Names.reserve(All.Common.Entries.size());
  for (const EntryPoint &Entry : All.Common.Entries)
    Names.push_back(Entry.Name);
  if (const Definition *Module = All.Common.hasCode()
                                     ? findModule(All.Common, Prefix.rtrim('.'))
                                     : nullptr) {
    append_range(Names, map_range(Module->Methods, std::mem_fn(&Method::Name)));
    append_range(Names,
                 map_range(Module->Attributes, std::mem_fn(&Attribute::Name)));
  }
  std::optional<std::string> Nearest = nearestName(Name, Names);
  return failure(
      "{0} '{1}', which is not in {2}{3}", Who, Path, listInProse(Files),
      Nearest ? text("; did you mean '{0}{1}'?", Prefix, *Nearest) : "");
}

static Expected<Result> header(ArrayRef<Signature> Models) {
  std::vector<std::string> Files(std::next(Words.begin()), Words.end()), Names;
  Names.reserve(Files.size());
  for (StringRef File : Files)
    Names.push_back(sys::path::filename(File).str());
  Expected<Merged> All = merge(to_vector(make_pointer_range(Models)));
  if (!All)
    return All.takeError();
  std::optional<Project> Code;
  StringRef Class = StringRef(ClassName).ltrim(':');
  if ((!UsedBy.empty() || !Only.empty()) &&
      (All->Common.hasCode() || All->Common.hasEntries())) {
    if (!UsedBy.empty())
      if (Error Problem = Analyser.openWhole(UsedBy).moveInto(Code))
        return Problem;
    Expected<Needs> Wanted =
        Code ? findNeeds(*Code, Files, Class) : parseOnly(All->Common);
    if (!Wanted)
      return Wanted.takeError();
    std::vector<std::string> Missing;
    Signature Part = select(All->Common, *Wanted, Missing);
    // A use by name of such a member goes through unwrap().
    if (!UsedBy.empty())
      erase_if(Missing, [&](auto &Path) {
        return is_contained(All->Conflicts, Path) && !(*Wanted)[Path].IsTyped;
      });
    if (!Missing.empty())
      return refuseMissing(*All, Missing.front(), Files);
    erase_if(All->Conflicts, [&](auto &Path) { return !Wanted->count(Path); });
    All->Common = std::move(Part);
  }
  for (const std::string &Path : All->Conflicts)
    warn(text("'{0}' is left out, as the models disagree on it", Path));
  Expected<std::string> Text = generateHeader(All->Common, ClassName, Names);
  if (!Text)
    return Text.takeError();
  if (Code)
    if (Error Problem = warnOfErrors(*Code, Class, *Text))
      return Problem;
  return Result{std::move(*Text)};
}

static const Action Actions[] = {
    {"show", "FILE", 1, 1, show},
    {"diff", "OLD NEW [--used-by BUILD_DIR]", 2, 2, compare},
    {"header", "FILE... --class NAME [--only NAME,... | --used-by BUILD_DIR]",
     1, SIZE_MAX, header},
};

static bool suitsOptions(const Action &Chosen) {
  auto IsIdle = [&](const cl::Option &Option) {
    return Option.getNumOccurrences() &&
           !Chosen.Operands.contains("--" + Option.ArgStr.str());
  };
  return Words.size() > Chosen.Fewest && Words.size() - 1 <= Chosen.Most &&
         ClassName.empty() != Chosen.Operands.contains("--class") &&
         !IsIdle(Only) && !IsIdle(UsedBy) &&
         UsedBy.empty() != (UsedBy.getNumOccurrences() > 0) &&
         (Only.empty() || UsedBy.empty());
}

static Expected<const Action *> chooseAction() {
  for (const auto &[Name, Option] : ModelCommand.OptionsMap)
    if (Option->getNumOccurrences() && UsedBy.empty() &&
        !is_contained(Option->Categories, &ModelOptions))
      return failure("--{0} has no effect without --used-by", Name);
  std::vector<std::string> Names;
  for (const Action &Each : Actions) {
    Names.push_back(Each.Name.str());
    if (Words.empty() || Words.front() != Each.Name)
      continue;
    if (!suitsOptions(Each))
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

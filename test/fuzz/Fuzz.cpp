/// \file
/// libFuzzer targets for our parsers; --target=NAME chooses one. Beyond not
/// crashing, whatever a parser accepts must survive being written and reread.

#include "lib/codegen/Header.h"
#include "lib/formats/checkpoint/Checkpoint.h"
#include "lib/formats/executorch/Program.h"
#include "lib/formats/pt2/Exported.h"
#include "lib/formats/pt2/Package.h"
#include "lib/formats/pt2/Wrapper.h"
#include "lib/formats/torchscript/Archive.h"
#include "lib/formats/torchscript/Declarations.h"
#include "lib/signature/Diff.h"
#include "lib/signature/Normalize.h"
#include "lib/signature/SignatureYaml.h"
#include "lib/signature/TypeRules.h"
#include "lib/summary/Summary.h"
#include "lib/support/Codec.h"

using namespace llvm;
using namespace torch_tidy;

static void require(bool Holds, const Twine &Claim) {
  if (!Holds)
    report_fatal_error("not so: " + Claim);
}

template <typename T> static T require(Expected<T> Result) {
  if (!Result)
    report_fatal_error(Result.takeError());
  return std::move(*Result);
}

static Expected<Signature> parseSignature(StringRef Text) {
  Expected<YamlFile> File = YamlFile::parse(Text, "input");
  if (!File)
    return File.takeError();
  return readYamlSignature(*File);
}

static Error exercise(Expected<Signature> Model) {
  if (!Model)
    return Model.takeError();
  std::string Yaml = toYaml(*Model);
  Signature Again = require(parseSignature(Yaml));
  require(toYaml(Again) == Yaml, "a signature reads back the same");
  require(Again.Contents == Model->Contents &&
              Again.Constants == Model->Constants,
          "its contents read back the same");
  require(diff(*Model, Again).empty(),
          "a signature does not differ from itself");
  if (!Model->Entries.empty() &&
      all_of(Model->Entries, std::mem_fn(&EntryPoint::IsKnown))) {
    require(generateHeader(*Model, "Model", {"input"}));
    // Its last entry stands for another release of its first.
    std::string First = Again.Entries.front().Name;
    Again.Entries = {Again.Entries.back()};
    Again.Entries.front().Name = First;
    diff(*Model, Again);
  }
  if (!Model->hasCode())
    return Error::success();
  require(generateHeader(*Model, "Model", {"input"}));

  // Any two of its modules make a pair of models to compare.
  for (const auto &[Name, Class] : Model->Definitions)
    if (Class.Is == Definition::Module)
      Again.Root = Name;
  diff(*Model, Again);
  return Error::success();
}

static Error fuzzArchive(StringRef Input) {
  Expected<Zip> Archive = Zip::openBytes(Input);
  if (!Archive)
    return Archive.takeError();
  return exercise(isPackage(*Archive) ? readPackage(*Archive)
                                      : readArchive(*Archive));
}

/// The text of one model of a package, which a mutation of a zip seldom
/// reaches.
static Error fuzzPackage(StringRef Input) {
  Signature Package;
  Package.Is = Format::Package;
  EntryPoint &Entry = Package.Entries.emplace_back(EntryPoint{"model"});
  if (Error Problem = Input.starts_with("{") ? readExported(Input.str(), Entry)
                                             : readWrapper(Input, Entry))
    return Problem;
  return exercise(Package);
}

static Error fuzzProgram(StringRef Input) {
  return exercise(readProgram(Input));
}

static Error fuzzPickle(StringRef Input) {
  return exercise(isLegacy(Input) ? readLegacy(Input) : readPickled(Input));
}

static Error fuzzSafetensors(StringRef Input) {
  return exercise(readSafetensors(Input));
}

static Error fuzzDeclarations(StringRef Input) {
  Script Code;
  if (Error Problem = parseDeclarations("__torch__", Input, Code))
    return Problem;
  findResultKeys(Code);
  findMutations(Code);
  findSteps(Code);
  for (const auto &[Name, Class] : Code.Declared.Definitions)
    if (Class.Is == Definition::Module)
      Code.Declared.Root = Name;
  return exercise(normalize(std::move(Code.Declared)));
}

static Error fuzzType(StringRef Input) {
  Expected<Type> Parsed = parseType(Input);
  if (!Parsed)
    return Parsed.takeError();
  require(require(parseType(toString(*Parsed))) == *Parsed,
          "a type reads back the same");
  require(accepts({}, *Parsed, *Parsed) != Fit::Never, "a type accepts itself");
  return Error::success();
}

static Error fuzzSignature(StringRef Input) {
  return exercise(parseSignature(Input));
}

static Error fuzzSummary(StringRef Input) {
  Expected<Summary> Decoded = decode<Summary>(Input);
  if (!Decoded)
    return Decoded.takeError();
  std::string Bytes = encode(*Decoded);
  require(encode(require(decode<Summary>(Bytes))) == Bytes,
          "a summary reads back the same");
  return Error::success();
}

static Error (*Target)(StringRef);

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int *Count, char ***Arguments) {
  const std::map<StringRef, decltype(Target)> Targets{
      {"archive", fuzzArchive},
      {"declarations", fuzzDeclarations},
      {"type", fuzzType},
      {"signature", fuzzSignature},
      {"summary", fuzzSummary},
      {"pickle", fuzzPickle},
      {"package", fuzzPackage},
      {"program", fuzzProgram},
      {"safetensors", fuzzSafetensors},
  };
  for (StringRef Argument : ArrayRef(*Arguments, *Count))
    if (Argument.consume_front("--target=") && Targets.count(Argument))
      Target = Targets.at(Argument);
  require(Target, "--target names a parser");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  consumeError(Target({reinterpret_cast<const char *>(Data), Size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming)

/// \file
/// Reads an audit's JSON. Only the fields of its first release are required.

#include "lib/formats/Json.h"
#include "lib/support/Text.h"
#include "tool/audit/Comparison.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace torch_tidy {

/// The string at \p Key of the object at \p Outer, if \p Whole has that.
static StringRef nested(const json::Value &Whole, StringRef Outer,
                        StringRef Key) {
  const json::Object *Part = Whole.getAsObject()->getObject(Outer);
  return Part ? Part->getString(Key).value_or("") : "";
}

static bool fromJSON(const json::Value &From, Tally &To, json::Path At) {
  json::ObjectMapper Fields(From, At);
  return Fields && Fields.map("typed", To.Others.Typed) &&
         Fields.map("verified", To.Others.Verified) &&
         Fields.map("unverified", To.Others.Unverified) &&
         Fields.map("computed", To.Others.Computed) &&
         Fields.mapOptional("failed", To.Failed);
}

static bool fromJSON(const json::Value &From, OldGroup &To, json::Path At) {
  json::ObjectMapper Fields(From, At);
  return Fields && Fields.map("name", To.Name) &&
         Fields.map("accesses", To.Accesses);
}

static bool fromJSON(const json::Value &From, OldModel &To, json::Path At) {
  json::ObjectMapper Fields(From, At);
  return Fields && Fields.map("file", To.File);
}

static bool fromJSON(const json::Value &From, OldFinding &To, json::Path At) {
  json::ObjectMapper Fields(From, At);
  if (!Fields || !Fields.map("file", To.Id.File) ||
      !Fields.map("line", To.Line) || !Fields.map("check", To.Id.Check) ||
      !Fields.map("severity", To.Severity) ||
      !Fields.map("scope", To.Id.Scope) ||
      !Fields.map("message", To.Id.Message))
    return false;
  To.Id.Code = codeOfExcerpt(nested(From, "source", "marked"),
                             nested(From, "source", "after"));
  To.Id.CallerFile = nested(From, "caller", "file");
  To.Id.Caller = nested(From, "caller", "function");
  return true;
}

static bool fromJSON(const json::Value &From, OldAudit &To, json::Path At) {
  json::ObjectMapper Fields(From, At);
  int64_t Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return false;
  if (Version != 1) {
    At.field("version").report("this release reads only version 1");
    return false;
  }
  To.Date = nested(From, "provenance", "date");
  To.Commit = nested(From, "provenance", "commit");
  return Fields.map("folders", To.Folders) &&
         Fields.map("classes", To.Classes) && Fields.map("files", To.Files) &&
         Fields.map("accesses", To.Accesses) &&
         Fields.map("findings", To.Findings) && Fields.map("models", To.Models);
}

Expected<OldAudit> OldAudit::read(StringRef Path) {
  constexpr size_t MostNesting = 32;
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return failure("--compare: cannot read {0}: {1}", Path,
                   Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<OldAudit> Old =
      nestsDeeperThan(MostNesting, Text)
          ? Expected<OldAudit>(failure("it nests over {0} deep", MostNesting))
          : json::parse<OldAudit>(Text, "the file");
  if (!Old)
    return failure(
        "--compare: {0} is not what 'torch-tidy audit --format json' "
        "writes: {1}",
        Path, toString(Old.takeError()));
  return Old;
}

} // namespace torch_tidy

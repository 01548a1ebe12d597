#include "tool/clangd/Refresher.h"
#include "checks/Catalogue.h"
#include "lib/config/Config.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <chrono>
#include <fcntl.h>
#include <poll.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace torch_tidy {

constexpr std::chrono::milliseconds Interval(1000);

static std::string pathOf(StringRef Uri) {
  Uri.consume_front("file://");
  std::string Path;
  for (size_t I = 0; I < Uri.size(); ++I)
    if (uint8_t Byte; Uri[I] == '%' && I + 2 < Uri.size() &&
                      tryGetHexFromNibbles(Uri[I + 1], Uri[I + 2], Byte)) {
      Path += static_cast<char>(Byte);
      I += 2;
    } else {
      Path += Uri[I];
    }
  return Path;
}

static std::string stampOfFile(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "missing\n";
  return text("{0} {1} {2}\n", Path, Status.getSize(),
              Status.getLastModificationTime().time_since_epoch().count());
}

/// A text that changes when the configuration or a model of \p Source does.
static std::string stampOfSettings(StringRef Source) {
  std::optional<std::string> File = findConfig(sys::path::parent_path(Source));
  if (!File)
    return "";
  std::string Stamp = stampOfFile(*File);
  if (auto Settings = expectedToOptional(readConfig(*File, checkNames())))
    for (const ModelBinding &Model : Settings->Models)
      Stamp += stampOfFile(Model.File);
  return Stamp;
}

/// The size of the first message in \p Bytes, if all of it has arrived.
static std::optional<size_t> messageSize(StringRef Bytes, StringRef &Body) {
  size_t Length = 0;
  for (StringRef Rest = Bytes; Rest.contains('\n');) {
    StringRef Header;
    std::tie(Header, Rest) = Rest.split('\n');
    if (Header.consume_front("Content-Length:")) {
      to_integer(Header.trim(), Length, 10);
    } else if (Header.trim().empty()) {
      if (Rest.size() < Length)
        break;
      Body = Rest.take_front(Length);
      return Bytes.size() - Rest.size() + Length;
    }
  }
  return std::nullopt;
}

/// The value that \p Keys lead to, or null.
static const json::Value &at(const json::Value &Root,
                             ArrayRef<StringRef> Keys) {
  static const json::Value Null = nullptr;
  const json::Value *Found = &Root;
  for (StringRef Key : Keys) {
    const json::Object *Fields = Found->getAsObject();
    Found = Fields ? Fields->get(Key) : nullptr;
    if (!Found)
      return Null;
  }
  return *Found;
}

static StringRef textAt(const json::Value &Root, ArrayRef<StringRef> Keys) {
  return at(Root, Keys).getAsString().value_or("");
}

/// A change without a range replaces the whole text.
static int64_t lastLineAfter(const json::Value &Change, int64_t LastLine) {
  auto LineOf = [&](StringRef Side) {
    return at(Change, {"range", Side, "line"}).getAsInteger();
  };
  int64_t Removed =
      LineOf("end").value_or(LastLine) - LineOf("start").value_or(0);
  return LastLine - Removed + textAt(Change, {"text"}).count('\n');
}

namespace {

class Refresher {
public:
  Refresher(int FromEditor, int ToClangd)
      : FromEditor(FromEditor),
        ToClangd(ToClangd, /*shouldClose=*/true, /*unbuffered=*/true) {}

  /// Returns when the editor closes its end.
  void run() {
    for (Clock::time_point Due = Clock::now();;) {
      pollfd Input{FromEditor, POLLIN, 0};
      if (poll(&Input, 1, Interval.count()) > 0 && !relay())
        return;
      if (Clock::now() >= Due) {
        refresh();
        Due = Clock::now() + Interval;
      }
    }
  }

private:
  struct Document {
    std::string Stamp;
    json::Value Version = nullptr;
    int64_t LastLine = 0;
  };

  /// Passes on only whole messages, so that ours can go between them.
  bool relay() {
    char Chunk[65536];
    ssize_t Size =
        sys::RetryAfterSignal(-1, read, FromEditor, &Chunk, sizeof(Chunk));
    if (Size <= 0)
      return false;
    Pending.append(Chunk, Size);
    StringRef Body;
    while (std::optional<size_t> Whole = messageSize(Pending, Body)) {
      observe(Body);
      ToClangd << StringRef(Pending).take_front(*Whole);
      Pending.erase(0, *Whole);
    }
    return true;
  }

  void observe(StringRef Body) {
    json::Value Message =
        expectedToOptional(json::parse(Body)).value_or(nullptr);
    StringRef Method = textAt(Message, {"method"});
    const json::Value &Subject = at(Message, {"params", "textDocument"});
    std::string Uri = textAt(Subject, {"uri"}).str();
    if (Method == "shutdown") {
      Open.clear();
    } else if (Method == "textDocument/didClose") {
      Open.erase(Uri);
    } else if (Method == "textDocument/didOpen") {
      Open[Uri] = {stampOfSettings(pathOf(Uri)), at(Subject, {"version"}),
                   lastLineAfter(Subject, 0)};
    } else if (Method == "textDocument/didChange" && Open.count(Uri)) {
      Document &Known = Open[Uri];
      Known.Version = at(Subject, {"version"});
      if (const json::Array *Changes =
              at(Message, {"params", "contentChanges"}).getAsArray())
        for (const json::Value &Change : *Changes)
          Known.LastLine = lastLineAfter(Change, Known.LastLine);
    }
  }

  /// Types a space on the last line, and deletes it. clangd's own forceRebuild
  /// would parse libtorch's headers again, which takes far longer.
  void refresh() {
    for (auto &[Uri, Known] : Open) {
      std::string Stamp = stampOfSettings(pathOf(Uri));
      if (std::exchange(Known.Stamp, Stamp) == Stamp)
        continue;
      editLastLine(Uri, Known, 0, " ");
      editLastLine(Uri, Known, 1, "");
    }
  }

  void editLastLine(StringRef Uri, const Document &Known, int Length,
                    StringRef Text) {
    using json::Object;
    auto At = [&](int Column) {
      return Object{{"line", Known.LastLine}, {"character", Column}};
    };
    Object Change{{"range", Object{{"start", At(0)}, {"end", At(Length)}}},
                  {"text", Text}};
    // Without wantDiagnostics, clangd would skip the first of the two edits.
    Object Parameters{
        {"textDocument", Object{{"uri", Uri}, {"version", Known.Version}}},
        {"contentChanges", json::Array{std::move(Change)}},
        {"wantDiagnostics", true}};
    std::string Body =
        text("{0}", json::Value(Object{{"jsonrpc", "2.0"},
                                       {"method", "textDocument/didChange"},
                                       {"params", std::move(Parameters)}}));
    ToClangd << text("Content-Length: {0}\r\n\r\n{1}", Body.size(), Body);
  }

  int FromEditor;
  raw_fd_ostream ToClangd;
  std::string Pending;
  std::map<std::string, Document> Open;
};

} // namespace

void startRefresher() {
  int Pipe[2];
  if (isatty(STDIN_FILENO) || pipe2(Pipe, O_CLOEXEC) != 0)
    return;
  int FromEditor = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(Pipe[0], STDIN_FILENO);
  close(Pipe[0]);
  std::thread([=] { Refresher(FromEditor, Pipe[1]).run(); }).detach();
}

} // namespace torch_tidy

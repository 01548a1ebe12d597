#include "lib/formats/Zip.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include <zip.h>

using namespace llvm;

namespace torch_tidy {

static Error damaged(const Twine &Cause) {
  return failure("the archive is truncated or damaged ({0}); download or "
                 "export it again",
                 Cause.str());
}

Expected<Zip> Zip::open(StringRef Path) {
  return openSource([&](zip_error_t *Problem) {
    return zip_source_file_create(Path.str().c_str(), 0, -1, Problem);
  });
}

Expected<Zip> Zip::openBytes(StringRef Bytes) {
  return openSource([&](zip_error_t *Problem) {
    return zip_source_buffer_create(Bytes.data(), Bytes.size(), 0, Problem);
  });
}

Expected<Zip> Zip::openSource(function_ref<zip_source *(zip_error *)> Create) {
  zip_error_t Problem;
  zip_error_init(&Problem);
  zip_source_t *Source = Create(&Problem);
  zip_t *Handle =
      Source ? zip_open_from_source(Source, ZIP_RDONLY, &Problem) : nullptr;
  std::string Cause = zip_error_code_zip(&Problem) == ZIP_ER_NOZIP
                          ? "its directory is missing"
                          : zip_error_strerror(&Problem);
  zip_error_fini(&Problem);
  if (!Handle) {
    zip_source_free(Source);
    return damaged(Cause);
  }

  Zip Result;
  Result.Opened.reset(Handle, zip_discard);
  for (int64_t I = 0, Count = zip_get_num_entries(Handle, 0); I < Count; ++I) {
    zip_stat_t Status;
    if (zip_stat_index(Handle, I, ZIP_FL_ENC_RAW, &Status) != 0)
      return damaged(zip_strerror(Handle));
    Result.Entries.push_back(
        {Status.name, Status.index, Status.size, Status.crc});
  }
  return Result;
}

// PyTorch can leave checksums out, which libzip would take for damage. It tests
// one only on a read past the end, so read exactly the size and test it here.
Expected<std::string> Zip::read(const Entry &File, uint64_t Limit) const {
  auto *Handle = static_cast<zip_t *>(Opened.get());
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> Open(
      zip_fopen_index(Handle, File.Index, 0), zip_fclose);
  if (!Open)
    return failure("cannot read {0} in the archive: {1}", excerpt(File.Name),
                   zip_strerror(Handle));
  std::string Bytes(std::min(File.Size, Limit), '\0');
  if (zip_fread(Open.get(), Bytes.data(), Bytes.size()) !=
      static_cast<int64_t>(Bytes.size()))
    return damaged(excerpt(File.Name) + " does not unpack");
  if (Bytes.size() == File.Size && File.Checksum != 0 &&
      crc32(arrayRefFromStringRef(Bytes)) != File.Checksum)
    return damaged(excerpt(File.Name) + " has the wrong checksum");
  return Bytes;
}

} // namespace torch_tidy

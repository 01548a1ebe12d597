/// \file
/// A run, cut between parsing and linking so that machines can share it.

#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_SHARD_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_SHARD_H

#include "tool/driver/running/Analysis.h"

namespace torch_tidy {

/// The "I/N" of --shard. I counts from 1.
struct ShardNumber {
  unsigned Index = 1;
  unsigned Count = 1;

  static llvm::Expected<ShardNumber> parse(llvm::StringRef Text);
};

/// What the shards of one run have in common.
struct ShardPlan {
  std::string Jobs; ///< A digest of all the files and their flags.
  bool IsWholeDatabase = false;
  ConfigOverrides Overrides; ///< With paths relative to the root.
};

struct Shard {
  ShardNumber Number;
  ShardPlan Plan;
  std::string Root; ///< Where it was made, which may not be where it is merged.
  std::vector<Unit> Units;
  std::vector<std::string> Settings; ///< For each unit, a digest of those used.
};

/// Parses the part of \p Selected that \p Number stands for.
llvm::Expected<Shard> makeShard(const Selection &Selected, ShardNumber Number,
                                Configurations &Configs,
                                const ParseOptions &Options);

std::string encodeShard(const Shard &Part);

/// Reads the shards in \p Files, and concludes as a single run would have in
/// this checkout. \p Overrides take the place of those that the shards had.
llvm::Expected<Analysis> mergeShards(llvm::ArrayRef<std::string> Files,
                                     ConfigOverrides Overrides,
                                     const Limits &Allowed);

} // namespace torch_tidy

#endif

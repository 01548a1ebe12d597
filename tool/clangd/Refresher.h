#ifndef TORCH_TIDY_TOOL_CLANGD_REFRESHER_H
#define TORCH_TIDY_TOOL_CLANGD_REFRESHER_H

namespace torch_tidy {

/// clangd checks a file again only when its text changes. This puts a thread
/// between the editor and standard input, which passes every message on, and
/// touches each open file whose configuration or models have
/// changed. It does nothing if standard input is a terminal.
void startRefresher();

} // namespace torch_tidy

#endif

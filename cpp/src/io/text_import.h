#pragma once

#include <string>

#include "io/file.h"
#include "transartm/error.h"
#include "transartm/io.h"

// How the text readers begin and end a collection.

namespace transartm {

inline CollectionBuilder MakeBuilder(const ReadOptions& options) {
  return CollectionBuilder(
      options.build, options.folder ? MakeFolderSink(*options.folder, options.overwrite) : nullptr);
}

// Line k names word k, as "word" or "word modality". `bigartm` is as in ReadOptions.
void ReadUciWords(const TextSource& source, bool bigartm, Vocabulary& vocabulary,
                  const Monitor& monitor);

// Call it before Finish: a warning may be turned into an error, which must replace no folder.
inline void ReportContainers(const TextSource& source, uint64_t containers, uint64_t empty,
                             const Monitor& monitor) {
  if (containers == 0) throw InvalidArgument(QuotePath(source.name) + " has no documents");
  if (empty == 0) return;
  monitor.Warn(QuotePath(source.name) + ": " + std::to_string(empty) + " of " +
               std::to_string(containers) + " documents " + (empty == 1 ? "is" : "are") + " empty");
}

}  // namespace transartm

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/stored_model.h"
#include "transartm/monitor.h"

// The model file of proto/model.proto. Equal content gives equal bytes. Matrices and attachments
// pass through in chunks, so neither writing nor reading a file holds a second copy of them.
//
// A model is sound if the vertices of each block are consecutive, every matrix is finite, "phi" is
// not negative, and "phi" and "counts", where present, are vertices x topics. Writing one that is
// not throws InvalidArgument. Reading one, or a damaged or newer file, throws FormatError.

namespace transartm {

// The first line of the file. A hierarchy has the same records, with its levels as attachments.
inline constexpr std::string_view kModelKind = "model";
inline constexpr std::string_view kHierarchyKind = "hierarchy";

// Atomic: after any failure the old file is whole.
void WriteModel(const StoredModel& model, const std::filesystem::path& path,
                const Monitor& monitor = {}, std::string_view kind = kModelKind);
StoredModel ReadModel(const std::filesystem::path& path, const Monitor& monitor = {},
                      std::string_view kind = kModelKind);

// The same bytes, in memory.
std::string EncodeModel(const StoredModel& model);
StoredModel DecodeModel(std::string_view bytes);

}  // namespace transartm

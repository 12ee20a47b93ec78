#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "transartm/collection.h"
#include "transartm/collection_builder.h"
#include "transartm/monitor.h"

// Collections in files. docs/formats.md describes each format. Everything here throws IoError
// where the system refuses, and FormatError for a stored file that is damaged or too new.

namespace transartm {

// Writes batches into the folder as they come, creating it if need be; Finish returns the
// collection, streamed from there. A collection that the folder already holds stays whole until
// Finish replaces it; without `overwrite` it is an IoError with the code EEXIST. Other files in
// the folder are left alone.
std::unique_ptr<BatchSink> MakeFolderSink(const std::filesystem::path& folder, bool overwrite);

// Writes through a folder sink, and returns the streamed copy.
Collection SaveCollection(const Collection& data, const std::filesystem::path& folder,
                          bool overwrite = false, const Monitor& monitor = {});

// Reads the manifest. Each batch is read, and checked against it, whenever it is needed.
Collection OpenCollection(const std::filesystem::path& folder, const Monitor& monitor = {});

// A whole collection as bytes, such as to send it to another process, and back into memory.
std::string EncodeCollection(const Collection& data, const Monitor& monitor = {});
Collection DecodeCollection(std::string_view bytes, const Monitor& monitor = {});

}  // namespace transartm

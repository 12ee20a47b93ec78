// A batch file's name holds its checksum. New batches can so be written beside the old ones, and
// the one step that replaces the manifest replaces the collection.

#include "io/batch_folder.h"

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <set>

#include "io/collection_codec.h"
#include "io/file.h"
#include "io/system.h"
#include "transartm/io.h"

namespace transartm {
namespace {

namespace fs = std::filesystem;

bool IsBatchName(const std::string& name) {
  char* end = nullptr;
  const size_t index = std::strtoull(name.c_str(), &end, 10);
  return *end == '-' && name == BatchName(index, std::strtoull(end + 1, nullptr, 16));
}

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// The collection must not depend on the working directory.
fs::path Absolute(const fs::path& folder) {
  std::error_code error;
  const fs::path absolute = fs::absolute(folder, error);
  if (error || folder.empty()) RefuseFile(ENOENT, "open", folder);
  return absolute;
}

class FolderBatches : public BatchSource {
 public:
  FolderBatches(fs::path folder, const Manifest& manifest)
      : folder_(std::move(folder)), decoder_(manifest) {}

  std::shared_ptr<const Batch> Load(size_t index) const override {
    const fs::path path = Find(index);
    const size_t size = decoder_.stamp(index).bytes;
    const std::unique_ptr<char[]> buffer(new char[size]);
    const size_t got = InputFile(path).Read({buffer.get(), size});
    return std::make_shared<Batch>(decoder_.Decode(index, {buffer.get(), got}, QuotePath(path)));
  }

  bool in_memory() const override { return false; }
  SavedBatches saved() const { return {folder_, decoder_.stamps()}; }

  // The path of a batch file that is there and has the right size.
  fs::path Find(size_t index) const {
    const BatchStamp& stamp = decoder_.stamp(index);
    const fs::path path = folder_ / BatchName(index, stamp.checksum);
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);
    if (error == std::errc::no_such_file_or_directory) {
      throw FormatError("the batch " + QuotePath(path) +
                        " is missing: it was removed, or another collection was saved there");
    }
    if (error) RefuseFile(ErrnoOf(error), "read", path);
    if (size != stamp.bytes) {
      RefuseDamaged(QuotePath(path), "it has " + std::to_string(size) + " bytes instead of " +
                                         std::to_string(stamp.bytes));
    }
    return path;
  }

 private:
  fs::path folder_;
  BatchDecoder decoder_;
};

// Files and folders that are removed again, last first, unless they are kept.
class Provisional {
 public:
  ~Provisional() {
    std::error_code ignored;
    for (; !paths_.empty(); paths_.pop_back()) fs::remove(paths_.back(), ignored);
  }
  void Add(fs::path path) { paths_.push_back(std::move(path)); }
  void Keep() { paths_.clear(); }

 private:
  std::vector<fs::path> paths_;
};

// Keeps a second writer out, whose batches the first would take for stale ones.
class FolderLock {
 public:
  ~FolderLock() { Release(); }

  void Acquire(const fs::path& folder) {
    lock_.Reset(os::LockFolder(folder));
    if (lock_.valid()) return;
    if (errno != EBUSY) RefuseFile(errno, "save into", folder);
    throw IoError(EBUSY, "another collection is being saved into " + QuotePath(folder));
  }

  void Release() {
    if (lock_.valid()) os::UnlockFolder(lock_.get());
    lock_.Reset(-1);
  }

 private:
  Descriptor lock_;
};

class FolderSink : public BatchSink {
 public:
  FolderSink(const fs::path& folder, bool overwrite) : folder_(Absolute(folder)) {
    CreateFolder(folder_);
    lock_.Acquire(folder_);
    if (!overwrite && Exists(folder_ / kManifestName)) {
      throw IoError(EEXIST,
                    QuotePath(folder) + " already holds a collection; set overwrite to replace it");
    }
  }

  void Add(Batch batch) override { Write(batch); }

  void Write(const Batch& batch) {
    const std::string bytes = EncodeBatch(batch);
    const BatchStamp stamp = BatchStamp::Of(bytes);
    const fs::path path = folder_ / BatchName(stamps_.size(), stamp.checksum);
    // A file that is already there has this content, and the old collection may need it.
    if (!Exists(path)) provisional_.Add(path);
    AtomicFile file(path);
    file.Write(bytes);
    file.Commit();
    stamps_.push_back(stamp);
  }

  Collection Finish(std::shared_ptr<const Vocabulary> vocabulary, Statistics statistics,
                    Metadata metadata, bool ordered) override {
    if (statistics.batches.size() != stamps_.size()) {
      throw InvalidArgument("the statistics do not describe the batches that were added");
    }
    // A collection pads its statistics to the size of its vocabulary.
    statistics = Collection(vocabulary, std::move(statistics), nullptr, {}, ordered).statistics();
    Manifest manifest{std::move(vocabulary), std::move(statistics), std::move(metadata), ordered,
                      stamps_};
    AtomicFile file(folder_ / kManifestName);
    WriteManifest(manifest, [&](std::string_view bytes) { file.Write(bytes); }, {});
    file.Commit();
    provisional_.Keep();
    new_folders_.Keep();
    RemoveStaleFiles();
    lock_.Release();
    auto batches = std::make_shared<FolderBatches>(folder_, manifest);
    return AsCollection(std::move(manifest), std::move(batches));
  }

 private:
  void CreateFolder(const fs::path& folder) {
    if (Exists(folder) || !folder.has_relative_path()) return;
    CreateFolder(folder.parent_path());
    std::error_code error;
    if (fs::create_directory(folder, error)) new_folders_.Add(folder);
    if (error) RefuseFile(ErrnoOf(error), "create", folder);
  }

  // The old collection's batches, and whatever a killed save left. One that stays does no harm.
  void RemoveStaleFiles() const {
    std::set<std::string> current{kManifestName};
    for (size_t i = 0; i < stamps_.size(); ++i) current.insert(BatchName(i, stamps_[i].checksum));
    Provisional stale;
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
      const std::string name = PathText(entry->path().filename());
      const std::string intended = AtomicFile::IntendedName(name).value_or(name);
      const bool ours = intended == kManifestName || IsBatchName(intended);
      if (ours && !current.contains(name)) stale.Add(entry->path());
    }
  }

  fs::path folder_;
  Provisional new_folders_;  // outlives the lock, which may be a file in them
  FolderLock lock_;
  Provisional provisional_;
  std::vector<BatchStamp> stamps_;
};

}  // namespace

std::string BatchName(size_t index, uint64_t checksum) {
  char name[64];
  std::snprintf(name, sizeof(name), "%06zu-%016" PRIx64 ".batch", index, checksum);
  return name;
}

std::optional<SavedBatches> SavedBatchesOf(const Collection& data) {
  const auto* batches = dynamic_cast<const FolderBatches*>(&data.source());
  return batches ? std::optional(batches->saved()) : std::nullopt;
}

std::unique_ptr<BatchSink> MakeFolderSink(const fs::path& folder, bool overwrite) {
  return std::make_unique<FolderSink>(folder, overwrite);
}

Collection SaveCollection(const Collection& data, const fs::path& folder, bool overwrite,
                          const Monitor& monitor) {
  FolderSink sink(folder, overwrite);
  StopCheck stop_check(monitor);
  for (size_t index = 0; index < data.num_batches(); ++index) {
    stop_check();
    sink.Write(*data.LoadBatch(index));
    monitor.Report({"batches", index + 1, data.num_batches()});
  }
  return sink.Finish(data.shared_vocabulary(), data.statistics(), data.metadata(), data.ordered());
}

Collection OpenCollection(const fs::path& folder, const Monitor& monitor) {
  std::error_code error;
  if (!fs::is_directory(folder, error))
    RefuseFile(error ? ErrnoOf(error) : ENOTDIR, "open", folder);
  if (!fs::exists(folder / kManifestName, error) && !error) {
    throw FormatError(QuotePath(folder) + " holds no saved collection: it has no " + kManifestName);
  }
  RecordReader records(kManifestKind, folder / kManifestName, monitor);
  Manifest manifest = ReadManifest(records);
  records.ExpectEnd();
  auto batches = std::make_shared<FolderBatches>(Absolute(folder), manifest);
  for (size_t index = 0; index < manifest.stamps.size(); ++index) batches->Find(index);
  return AsCollection(std::move(manifest), std::move(batches));
}

}  // namespace transartm

#include "fit/topic_store.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "io/file.h"
#include "io/system.h"
#include "transartm/error.h"

namespace transartm {
namespace {

void Require(bool succeeded) {
  if (succeeded) return;
  const int code = errno;
  throw IoError(code, "cannot keep the state of the fit in the temporary folder (set TMPDIR to " +
                          std::string("choose another): ") + std::strerror(code));
}

std::FILE* OpenNameless() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  errno = ErrnoOf(error);
  Require(!error);
  std::FILE* file = os::OpenScratch(folder);
  Require(file != nullptr);
  return file;
}

}  // namespace

TopicStore::TopicStore(const Collection& data) : written_(data.num_batches()) {
  for (const BatchSize& size : data.statistics().batches) {
    first_edges_.push_back(first_edges_.back() + size.edges);
  }
  if (data.in_memory()) {
    in_memory_.resize(data.num_edges());
  } else {
    file_.reset(OpenNameless());
  }
}

void TopicStore::Read(size_t batch, std::vector<simd::Topic>& topics) {
  topics.assign(first_edges_[batch + 1] - first_edges_[batch], simd::kNoTopic);
  if (!written_[batch] || topics.empty()) return;
  if (!file_) {
    std::copy_n(in_memory_.data() + first_edges_[batch], topics.size(), topics.begin());
    return;
  }
  Seek(batch);
  Require(std::fread(topics.data(), sizeof(simd::Topic), topics.size(), file_.get()) ==
          topics.size());
}

void TopicStore::Write(size_t batch, std::span<const simd::Topic> topics) {
  written_[batch] = true;
  if (!file_ || topics.empty()) {
    if (!file_) std::copy(topics.begin(), topics.end(), in_memory_.data() + first_edges_[batch]);
    return;
  }
  Seek(batch);
  Require(std::fwrite(topics.data(), sizeof(simd::Topic), topics.size(), file_.get()) ==
          topics.size());
}

std::string TopicStore::ToBytes() {
  std::string bytes;
  bytes.reserve(first_edges_.back() * sizeof(simd::Topic));
  std::vector<simd::Topic> topics;
  for (size_t batch = 0; batch < written_.size(); ++batch) {
    Read(batch, topics);
    bytes.append(reinterpret_cast<const char*>(topics.data()), topics.size() * sizeof(simd::Topic));
  }
  return bytes;
}

void TopicStore::Restore(std::string_view bytes, size_t num_topics) {
  const FormatError misfit("the checkpoint's sampled topics do not fit the collection");
  if (bytes.size() != first_edges_.back() * sizeof(simd::Topic)) throw misfit;
  std::vector<simd::Topic> topics;
  for (size_t batch = 0; batch < written_.size(); ++batch) {
    Read(batch, topics);
    bytes.copy(reinterpret_cast<char*>(topics.data()), topics.size() * sizeof(simd::Topic),
               first_edges_[batch] * sizeof(simd::Topic));
    if (std::any_of(topics.begin(), topics.end(), [&](size_t t) { return t >= num_topics; }))
      throw misfit;
    Write(batch, topics);
  }
}

void TopicStore::Seek(size_t batch) {
  Require(os::Seek(file_.get(), first_edges_[batch] * sizeof(simd::Topic)));
}

}  // namespace transartm

#include "transartm/streams.h"

#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <thread>

#include "random_data.h"
#include "transartm/error.h"
#include "transartm/prediction.h"
#include "transartm/surprise.h"

namespace transartm {
namespace {

bool AreEqual(const Matrix& a, const Matrix& b) {
  return std::equal(a.data(), a.data(a.rows()), b.data(), b.data(b.rows()));
}

MasterModel Started() {
  MasterModel model({.num_topics = 4, .num_threads = 2});
  model.Fit(RandomHypergraph(0, 40), {.max_passes = 3});
  return model;
}

TEST(StreamsTest, ReadersSeeOnlyWholeUpdatesWhileTopicsAndVerticesChange) {
  const PartialFitOptions options{
      .decay = 0.9, .passes = 2, .max_vertices = 120, .new_topics = {""}};
  constexpr uint32_t kDays = 6;
  const Collection query = RandomHypergraph(99, 5);
  MasterModel model = Started(), alone = model;
  std::map<size_t, Matrix> whole{{4, model.Transform(query).values}};
  for (uint32_t day = 1; day <= kDays; ++day) {
    alone.PartialFit(RandomHypergraph(day, 20), options);
    whole[4 + day] = alone.Transform(query).values;
  }

  std::atomic<bool> done = false;
  std::atomic<size_t> reads = 0;
  ThetaTracker tracker({});
  const auto read = [&] {
    for (; !done; ++reads) {
      const Matrix theta = model.Transform(query).values;
      EXPECT_TRUE(AreEqual(theta, whole.at(theta.columns())));
      const Matrix saved = MasterModel::FromBytes(model.ToBytes()).Transform(query).values;
      EXPECT_TRUE(AreEqual(saved, whole.at(saved.columns())));
      EXPECT_EQ(Predict(model, query, {.modality = "store"}).values.rows(), 5u);
      EXPECT_EQ(Surprise(model, query, {.past = &tracker}).surprise.size(), query.num_edges());
      tracker.Update(model, query);
    }
  };
  std::thread first(read), second(read);
  for (uint32_t day = 1; day <= kDays; ++day) {
    for (const size_t before = reads; reads == before;) std::this_thread::yield();
    model.PartialFit(RandomHypergraph(day, 20), options);
  }
  done = true;
  first.join();
  second.join();
  EXPECT_TRUE(AreEqual(*model.state()->phi, *alone.state()->phi));
}

TEST(StreamsTest, ConcurrentUpdatesOfATrackerLoseNothing) {
  const MasterModel model = Started();
  const Collection data = RandomHypergraph(1, 8);
  ThetaTracker shared({}), alone({});
  const auto update = [&](ThetaTracker& tracker) {
    for (int i = 0; i < 20; ++i) tracker.Update(model, data);
  };
  std::thread other([&] { update(shared); });
  update(shared);
  other.join();
  update(alone);
  update(alone);
  EXPECT_EQ(shared.ToBytes(), alone.ToBytes());
}

TEST(StreamsTest, AnInterruptionLeavesWholeUpdates) {
  const Collection data = RandomHypergraph(1, 300);
  ASSERT_GT(data.num_batches(), 2u);
  const auto stopping_at = [](uint64_t done) {
    return Monitor{.on_progress = [done](const Progress& progress) {
      if (progress.done == done) throw Cancelled();
    }};
  };
  MasterModel model = Started();
  const std::string before = model.ToBytes();
  const uint64_t updates = model.state()->num_updates;
  EXPECT_THROW(model.PartialFit(data, {.passes = 2}, stopping_at(2)), Cancelled);
  EXPECT_THROW(model.PartialFit(data, {.new_topics = {"news"}}, stopping_at(2)), Cancelled);
  EXPECT_EQ(model.ToBytes(), before);
  EXPECT_THROW(model.PartialFit(data, {.passes = 2}, stopping_at(4)), Cancelled);
  EXPECT_EQ(model.state()->num_updates, updates + 1);

  ThetaTracker tracker({});
  EXPECT_THROW(tracker.Update(model, data, stopping_at(2)), Cancelled);
  EXPECT_EQ(tracker.size(), 0u);
}

}  // namespace
}  // namespace transartm

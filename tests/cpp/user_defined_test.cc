#include "transartm/user_defined.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "random_data.h"
#include "transartm/error.h"
#include "transartm/scoring.h"

namespace transartm {
namespace {

// R = tau * scale * sum_vt phi_vt^2 / 2
class Peaked : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "peaked";

  Peaked(RegularizerOptions options, double scale)
      : PhiRegularizer(kKind, std::move(options)), scale_(static_cast<float>(scale)) {}
  explicit Peaked(const Parameters& parameters)
      : Peaked(RegularizerOptions::From(parameters), parameters.Number("scale", 1)) {}

  Term Prepare(const PhiContext& context) const override {
    return [this, &phi = *context.model.phi](BlockId, RowRange rows, float* out) {
      std::transform(phi.data(rows.begin), phi.data(rows.end), out,
                     [&](float value) { return scale_ * value * value; });
    };
  }

 private:
  void Describe(Parameters& parameters) const override { parameters.Set("scale", scale_); }

  float scale_;
};

// Gives every transaction to the first topic.
class FirstTopic : public EdgeRegularizer {
 public:
  FirstTopic() : EdgeRegularizer("first_topic", {.tau = {1}}) {}

  Term Prepare(const BatchContext&, double) const override {
    return [](const ContainerState&, EdgePosteriors posteriors) {
      std::fill_n(posteriors.values, posteriors.num_edges * posteriors.stride, 0.f);
      for (size_t i = 0; i < posteriors.num_edges; ++i)
        posteriors.values[i * posteriors.stride] = 1;
    };
  }
};

class FirstShare : public Score {
 public:
  static constexpr const char* kKind = "first_share";

  explicit FirstShare(const Parameters& parameters = {})
      : Score(kKind, ScoreOptions::From(parameters)) {}
  Input input() const override { return Input::kCollection; }

 private:
  NamedValues Evaluate(const ScoreContext& context) const override {
    return {{"", context.source->transform(context.source->collection)[0][0]}};
  }
};

class UserDefined : public testing::Test {
 protected:
  UserDefined() { model_.FitOffline(data_, {.num_collection_passes = 2}); }

  const Collection data_ = RandomHypergraph(1, 40);
  MasterModel model_{
      {.num_topics = 3,
       .regularizers = {std::make_shared<Peaked>(RegularizerOptions{.tau = {10}}, 50)},
       .scores = {std::make_shared<FirstShare>()}}};
};

TEST_F(UserDefined, TheTermIsAddedToTheCounters) {
  const Matrix old = model_.GetPhi("word");
  model_.FitOffline(data_, {.num_collection_passes = 1});
  const Matrix counts = model_.GetCounts("word"), phi = model_.GetPhi("word");
  const auto sum_at = [&](size_t row) { return counts[row][0] + 500 * old[row][0] * old[row][0]; };
  float total = 0;
  for (size_t row = 0; row < phi.rows(); ++row) total += sum_at(row);
  for (size_t row = 0; row < phi.rows(); ++row) EXPECT_NEAR(phi[row][0], sum_at(row) / total, 1e-6);
}

TEST_F(UserDefined, TheScoreIsRecorded) {
  const NamedValues expected = {{"first_share", model_.Transform(data_).values[0][0]}};
  EXPECT_EQ(model_.history().back().values.back(), expected[0]);
  EXPECT_EQ(MeasureScores(model_, data_, std::span(model_.options()->scores).last(1)), expected);
}

TEST_F(UserDefined, LoadingLosesNothingAndRefusesToFitUntilRestored) {
  MasterModel loaded = MasterModel::FromBytes(model_.ToBytes());
  EXPECT_EQ(loaded.Perplexity(data_), model_.Perplexity(data_));
  EXPECT_THROW(loaded.Fit(data_), Error);
  EXPECT_EQ(Restore<Peaked>(loaded), 1u);
  EXPECT_THROW(loaded.Fit(data_), Error);
  EXPECT_EQ(loaded.ToBytes(), model_.ToBytes());

  EXPECT_EQ(Restore<FirstShare>(loaded), 1u);
  loaded.FitOnline(data_);
  model_.FitOnline(data_);
  EXPECT_EQ(loaded.ToBytes(), model_.ToBytes());
}

TEST_F(UserDefined, AMissingRegularizerThatActsInInferenceStopsIt) {
  model_.SetOptions({.num_topics = 3, .regularizers = {std::make_shared<FirstTopic>()}});
  EXPECT_FLOAT_EQ(model_.Transform(data_).values[0][0], 1);
  EXPECT_THROW(MasterModel::FromBytes(model_.ToBytes()).Transform(data_), Error);
}

}  // namespace
}  // namespace transartm

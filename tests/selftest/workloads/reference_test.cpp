#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "harness/support/reflect.hpp"
#include "kernels/chase.hpp"
#include "kernels/fma_chains.hpp"
#include "kernels/pattern.hpp"
#include "kernels/product.hpp"
#include "kernels/unit_steps.hpp"
#include "tests/selftest/common/property.hpp"

namespace assay::selftest {
namespace {

using namespace kernels;

RC_GTEST_PROP(RandomPattern, SumsInClosedFormAsItDoesOneByOne, (std::uint32_t seed)) {
  const auto operand_bytes = *rc::gen::element<std::size_t>(1, 2, 4, 8, 16);
  const auto count = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, 300'000 / operand_bytes));
  std::uint64_t sum = 0;
  for (std::uint64_t offset = 0; offset < count * operand_bytes; offset += std::min<std::size_t>(operand_bytes, 4)) {
    const Pattern pattern = random_pattern(seed);
    const std::uint64_t part = operand_bytes < 4
                                   ? (word_at(pattern, offset) >> (8 * (offset % 4))) % (1U << (8 * operand_bytes))
                                   : word_at(pattern, offset);
    sum += part << (operand_bytes >= 8 ? 8 * (offset % 8) : 0);
  }
  RC_ASSERT(random_sum(seed, operand_bytes, count) == sum);
}

TEST(RandomPattern, DiffersBetweenAnyTwoOffsetsOneAddressBitApart) {
  for (int bit = 4; bit < 40; ++bit) {
    const std::uint64_t offset = 0x1234'5678'90;
    EXPECT_NE(word_at(random_pattern(7), offset), word_at(random_pattern(7), offset ^ (std::uint64_t{1} << bit)))
        << bit;
  }
}

TEST(Pattern, TheFirstWrongByteOfHostMemoryIsFound) {
  const Pattern pattern = random_pattern(3).shifted(4096);
  std::vector<std::byte> data(101);
  for (std::size_t offset = 0; offset < data.size(); ++offset) {
    data[offset] = std::byte{byte_at(random_pattern(3), 4096 + offset)};
  }
  EXPECT_EQ(first_difference(data.data(), data.size(), pattern), std::nullopt);
  data[100] ^= std::byte{0x10};
  EXPECT_EQ(first_difference(data.data(), data.size(), pattern), 100U);
}

TEST(Chain, VisitsEveryNodeBeforeItRepeats) {
  const Chain chain{nullptr, 1024, 0xBEEE};
  std::set<std::uint32_t> seen;
  for (std::uint32_t node = 0; seen.insert(node).second;) {
    node = chain.after(node);
  }
  EXPECT_EQ(seen.size(), 1024U);
}

/// Flips the lowest bit of the result that it is shown in one iteration, and notes the others.
struct Observer {
  std::uint32_t flip_at = ~0U;
  std::vector<std::uint64_t>* results = nullptr;

  template <typename Bits>
  Bits pass(Bits bits, std::uint32_t iteration) const {
    if (results != nullptr) {
      results->push_back(bits);
    }
    return iteration == flip_at ? bits ^ 1 : bits;
  }
};

template <typename Format>
class FmaChains : public testing::Test {};
using Formats = testing::Types<Fp16Pair, Fp32, Fp64>;
TYPED_TEST_SUITE(FmaChains, Formats, );

TYPED_TEST(FmaChains, StayFiniteAndDoNotSettle) {
  std::vector<std::uint64_t> results;
  fma_checksum<TypeParam>({Precision::fp32, 11, 100}, 0, Observer{.results = &results});
  for (const std::uint64_t bits : results) {
    EXPECT_EQ(bits & TypeParam::in_each(kSignBit<TypeParam> >> 1), 0U) << "a magnitude of 2 or more";
  }
  EXPECT_GT(std::set(results.begin(), results.end()).size(), 90U);
}

TYPED_TEST(FmaChains, NeverForgetAnEarlyFlip) {
  const FmaJob job{Precision::fp32, 5, 30};
  EXPECT_NE(fma_checksum<TypeParam>(job, 1, Observer{.flip_at = 0}), fma_checksum<TypeParam>(job, 1, NoProbe{}));
}

TEST(UnitSteps, NeverForgetAFlip) {
  int units = 0;
  for (const Unit unit : all_of<Unit>()) {
    units += with_portable_step(unit,
                                [&](auto step) {
                                  const UnitJob job{unit, 9, 60};
                                  for (const std::uint32_t iteration : {0U, 31U, 59U}) {
                                    EXPECT_NE(unit_checksum(job, 3, step, Observer{.flip_at = iteration}),
                                              unit_checksum(job, 3, step, NoProbe{}));
                                  }
                                })
                 ? 1
                 : 0;
  }
  EXPECT_EQ(units, 6);
}

RC_GTEST_PROP(UnitSteps, CoverSmallLargeAndSubnormalValuesAndStayFinite, (std::uint32_t random)) {
  RC_ASSERT(std::abs(in_range<Fp32>(random, 0)) < 1e-15F);
  RC_ASSERT(std::abs(in_range<Fp32>(random, 1)) > 1e35F);
  RC_ASSERT(std::fpclassify(in_range<Fp32>(random, 2)) == FP_SUBNORMAL);
  RC_ASSERT(std::isfinite(5 * in_range<Fp32>(random, 1)));
  RC_ASSERT(std::abs(5 * __half2float(in_range<Fp16Pair>(random, 1).y)) < 65504);
}

TEST(SpecialFunctions, AResultOutsideTheDocumentedErrorIsNamed) {
  const UnitJob job{Unit::special, 1, 1};
  const float right = std::exp2(special_argument(0, {job.seed, 0, 0}));
  EXPECT_EQ(first_inaccuracy(job, {right}), std::nullopt);
  EXPECT_EQ(first_inaccuracy(job, {right * (1 + 0x1p-20F)}).value().function, "ex2");
  EXPECT_TRUE(first_inaccuracy(job, {NAN}).has_value());
}

TEST(Product, TheTableIsThatOfTheEncodedOperands) {
  constexpr std::size_t kSize = 48;
  const ProductData data = product_data(Precision::fp32, kSize, 4);
  const auto floats = [](const std::vector<std::byte>& bytes) { return reinterpret_cast<const float*>(bytes.data()); };
  const float* row = floats(data.rows) + 60 * kSize;
  EXPECT_EQ(floats(data.table)[2 * kTableRows + 60],
            std::inner_product(row, row + kSize, floats(data.columns) + 2 * kSize, 0.0F));
}

TEST(Product, OperandsAreSmallEnoughForExactSums) {
  for (const std::uint64_t terms : {16U, 2048U, 8192U, 49152U}) {
    const auto largest = static_cast<std::uint64_t>(largest_exact_operand(Precision::bf16, terms));
    EXPECT_LE(largest * largest * terms, 1U << 23);
    EXPECT_GE(largest, 13U);
  }
}

}  // namespace
}  // namespace assay::selftest

#include "reports/fleet/hosts_file.hpp"

#include <gmock/gmock.h>

#include "harness/support/errors.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;

std::vector<std::string> hosts_in(std::string_view text) { return read_hosts_file(Scratch().write("hosts.txt", text)); }

TEST(HostsFile, GivesTheSameHostsHoweverItWasTypedOrSaved) {
  for (const char* text :
       {"n08\nn09\nn10\n", "\ufeffN08\r\n\r\n  n09 # rack 2\r\n#n11\r\nn10", "n08\rn09\rn10\r", "n08, n09\tn10,n08",
        "n[08-10]", "n[08, 09-10]", "[gpu]\nn[08:10] ansible_user=ops", "n08 slots=8\nroot@n09\nn10."}) {
    EXPECT_THAT(hosts_in(text), ElementsAre("n08", "n09", "n10")) << text;
  }
}

TEST(HostsFile, ExpandsSeveralRangesInAName) {
  EXPECT_THAT(hosts_in("r[1-2]n[9-10].site"), ElementsAre("r1n10.site", "r1n9.site", "r2n10.site", "r2n9.site"));
}

TEST(HostsFile, NamesTheLineAndCauseOfWhatItCannotTake) {
  using namespace std::string_view_literals;
  for (const auto& [text, cause] : {std::pair{"a\nn[9-1]"sv, "line 2: the range 9-1 runs backwards"},
                                    {"n[1-x]", "'x' in a range"},
                                    {"n[1-4", "not a host name"},
                                    {"n1:8", "not a host name"},
                                    {"10.0.0.1 n1", "is an address"},
                                    {"# nothing\n", "lists no host"},
                                    {"n[1-4000000000]", "more than 200000"},
                                    {"\xff\xfen\0"sv, "UTF-16"}}) {
    EXPECT_THAT(error_of<InputError>([&saved = text] { hosts_in(saved); }), testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace assay::selftest

#include "report/failure_artifacts.hpp"

#include "base/output_file.hpp"
#include "report/sharing.hpp"
#include "suite/test_player.hpp"

namespace retap {

void save_failure_report(TestResult& result, const std::string& folder, const Rerun& rerun) {
  if (folder.empty() || is_fine(result.verdict.status)) return;
  result.verdict.artifacts = artifacts_of(*result.test, folder);
  make_folder(result.verdict.artifacts);
  write_report(result.verdict.artifacts + "/report.txt",
               format_result(result, shareable_rerun(rerun)));
}

}  // namespace retap

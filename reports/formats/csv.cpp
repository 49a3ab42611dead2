#include "reports/formats/csv.hpp"

#include "harness/support/text.hpp"
#include "reports/printable.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

bool reads_as_formula(std::string_view cell) {
  cell = trimmed(cell);
  const bool signed_number = cell.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  return cell.starts_with('=') || cell.starts_with('@') ||
         ((cell.starts_with('-') || cell.starts_with('+')) && !signed_number);
}

std::string csv_cell(const std::string& text) {
  std::string cell = printable(text);
  if (reads_as_formula(cell)) {
    cell.insert(0, "'");
  }
  // A spreadsheet in many locales splits at semicolons, which would start a new cell inside the text.
  if (cell.find_first_of(",\";") == std::string::npos) {
    return cell;
  }
  std::string quoted = "\"";
  for (const char letter : cell) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

std::string csv_cells(const std::vector<std::string>& cells) {
  std::string text;
  for (const std::string& cell : cells) {
    text.append(&cell == cells.data() ? "" : ",").append(csv_cell(cell));
  }
  return text;
}

}  // namespace

std::string csv_line(const std::vector<std::string>& cells) { return csv_cells(cells) + "\n"; }

std::map<std::string, std::string> table_files(const Report& report) {
  std::map<std::string, std::string> files;
  for (const JudgedCase& judged : report.cases) {
    const CaseId& id = judged.record.id;
    const std::string origin = csv_line({report.plan.host, slot_of(report.plan, id.gpu), id.gpu, id.check,
                                         std::to_string(id.round), judged.injection ? judged.injection->kind : ""});
    for (const Table& table : judged.record.tables) {
      if (table.name.empty()) {
        continue;
      }
      std::string& text =
          files.try_emplace(csv_name(table), csv_cells(table.columns) + ",host,pci,gpu,check,round,injected\n")
              .first->second;
      for (const auto& row : table.rows) {
        text.append(csv_cells(row)).append(",").append(origin);
      }
    }
  }
  return files;
}

}  // namespace assay

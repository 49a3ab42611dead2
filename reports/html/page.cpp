#include "reports/html/page.hpp"

#include <kainjow/mustache.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

using Data = kainjow::mustache::data;

/// Fills `data` in place, since the library copies whatever is handed to it, however deep.
void fill(Data& data, const View& view) {
  if (view.is_object()) {
    for (const auto& [name, member] : view.items()) {
      fill(data[name], member);
    }
  } else if (view.is_array()) {
    data = Data(Data::type::list);
    for (const View& element : view) {
      Data item;
      fill(item, element);
      data.push_back(item);
    }
  } else if (view.is_number()) {
    data = Data(view.dump());
  } else if (view.is_string() && !view.get_ref<const std::string&>().empty()) {
    data = Data(printable(view.get_ref<const std::string&>()));
  } else {
    data = Data(view == true);
  }
}

std::string template_text(const std::string& name) {
  return read_file(data_folder() / "templates" / (name + ".mustache"));
}

}  // namespace

std::string after_verdict(std::string_view headline) { return std::string(headline.substr(headline.find(' ') + 1)); }

std::string render_page(const std::string& name, const View& view) {
  Data data;
  fill(data, view);
  for (const auto& [list, member] : view.items()) {
    if (member.is_array()) {
      data["has_" + list] = Data(!member.empty());
    }
  }
  for (const char* part : {"style", "figure", "host_tile"}) {
    data[part] = Data(kainjow::mustache::partial([text = template_text(part)] { return text; }));
  }
  kainjow::mustache::mustache page(template_text(name));
  std::string html = page.render(data);
  if (!page.is_valid()) {
    throw InputError("the template {} is damaged: {}", name, page.error_message());
  }
  return html;
}

}  // namespace assay

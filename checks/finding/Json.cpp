#include "finding/Json.h"

#include <nlohmann/json.hpp>

namespace warplint {
namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;

void write(Json &json, const Location &at) {
  json["file"] = at.file;
  json["line"] = at.line;
  json["column"] = at.column;
  json["end_line"] = at.endLine;
  json["end_column"] = at.endColumn;
}

Location readLocation(const Json &json) {
  return {json.at("file"), json.at("line"), json.at("column"), json.at("end_line"),
          json.at("end_column")};
}

Json write(const Finding &finding) {
  Json json{{"check", finding.check},
            {"severity", nameOf(finding.severity)},
            {"message", finding.message}};
  write(json, finding.location);
  json["notes"] = Json::array();
  for (const Note &note : finding.notes) {
    Json &entry = json["notes"].emplace_back();
    write(entry, note.location);
    entry["message"] = note.message;
  }
  json["evidence"] = Json::object();
  for (const auto &[key, value] : finding.evidence)
    json["evidence"][key] = std::visit([](const auto &held) { return Json(held); }, value);
  return json;
}

Finding readFinding(const Json &json) {
  Finding finding;
  finding.check = json.at("check");
  finding.severity =
      severityNamed(json.at("severity").get<std::string>()).value_or(Severity::Warning);
  finding.message = json.at("message");
  finding.location = readLocation(json);
  for (const Json &note : json.at("notes"))
    finding.notes.push_back({readLocation(note), note.at("message")});
  for (const auto &[key, value] : json.at("evidence").items()) {
    if (value.is_string())
      finding.evidence[key] = value.get<std::string>();
    else if (value.is_array())
      finding.evidence[key] = value.get<std::vector<int64_t>>();
    else
      finding.evidence[key] = value.get<int64_t>();
  }
  return finding;
}

Json write(const FileSummary &file) {
  return {{"path", file.path},         {"status", nameOf(file.status)},
          {"reasons", file.reasons},   {"remarks", file.remarks},
          {"includes", file.includes}, {"arch", file.arch},
          {"kernels", file.kernels},   {"kernels_analysed", file.kernelsAnalysed},
          {"accesses", file.accesses}, {"accesses_decided", file.accessesDecided}};
}

FileSummary readFile(const Json &json) {
  FileSummary file;
  file.path = json.at("path");
  file.status = FileStatus::Failed;
  for (const FileStatus status : {FileStatus::Complete, FileStatus::Partial})
    if (json.at("status") == nameOf(status))
      file.status = status;
  json.at("reasons").get_to(file.reasons);
  json.at("remarks").get_to(file.remarks);
  json.at("includes").get_to(file.includes);
  file.arch = json.at("arch");
  file.kernels = json.at("kernels");
  file.kernelsAnalysed = json.at("kernels_analysed");
  file.accesses = json.at("accesses");
  file.accessesDecided = json.at("accesses_decided");
  return file;
}

Json write(const Report &report) {
  Json json{{"version", formatVersion}, {"files", Json::array()}, {"findings", Json::array()}};
  for (const FileSummary &file : report.files)
    json["files"].push_back(write(file));
  for (const Finding &finding : report.findings)
    json["findings"].push_back(write(finding));
  return json;
}

} // namespace

std::string toJson(const Report &report) {
  return write(report).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string pack(const Report &report) {
  std::string bytes;
  Json::to_msgpack(write(report), bytes);
  return bytes;
}

std::optional<Report> unpack(std::string_view bytes) {
  try {
    const Json json = Json::from_msgpack(bytes);
    Report report;
    for (const Json &file : json.at("files"))
      report.files.push_back(readFile(file));
    for (const Json &finding : json.at("findings"))
      report.findings.push_back(readFinding(finding));
    return report;
  } catch (const Json::exception &) {
    return std::nullopt;
  }
}

} // namespace warplint

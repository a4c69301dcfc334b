#pragma once

#include <string_view>

namespace regiondb::cli::simulate {

/// A class sets `color`, which serves a shape in a chart and its swatch in a legend alike.
inline constexpr std::string_view style_sheet = R"css(
* { box-sizing: border-box; margin: 0 }
body { background: #f4f3ef; color: #1d2733; font: 14px/1.5 system-ui, sans-serif;
       max-width: 1120px; margin: auto; padding: 28px 20px; print-color-adjust: exact }
header p, footer, .legend, dt { color: #566170 }
.product { font-size: 12px; letter-spacing: .08em; text-transform: uppercase }
h1 { font-size: 30px; line-height: 1.3; letter-spacing: -.01em }
h2 { font-size: 16px; margin-bottom: 2px }
dl { display: flex; flex-wrap: wrap; gap: 12px; margin: 18px 0 12px }
dl div, section { background: #fff; border: 1px solid #e1dfd8; border-radius: 8px }
dl div { flex: 1 1 150px; padding: 10px 16px }
dt { font-size: 12px }
dd { font-size: 22px; font-weight: 600 }
main, .pair { display: flex; flex-wrap: wrap; gap: 12px }
section { flex: 1 1 400px; min-width: 0; padding: 16px 20px; display: flex; flex-direction: column }
section > p { flex: auto; margin-bottom: 8px }
section > p.note { margin: 10px 0 0 }
section.wide { flex-basis: 100% }
.pair { gap: 0 40px }
.pair svg { flex: 1 1 360px; min-width: 0 }
footer { margin-top: 18px }
code { display: block; margin-top: 6px; font-size: 12px; overflow-wrap: anywhere; user-select: all }

.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 6px; font-size: 12px }
.legend i { display: inline-block; vertical-align: -1px; width: 11px; height: 11px;
            margin-right: 5px; background: currentColor; border-radius: 2px }
.legend i.line { width: 16px; height: 2px; vertical-align: 3px }
.legend i.dot { width: 8px; height: 8px; border-radius: 50%; vertical-align: 0 }
.legend i.mark { width: 2px }

header ul { margin: 10px 0 18px; padding-left: 20px; font-size: 15px }
header li { margin-top: 4px }
header li, article, .bars { overflow-wrap: anywhere }
article { border-top: 1px solid #ebe9e3; padding: 12px 0 }
h3 { font: 600 13px/1.5 ui-monospace, monospace }
h4, article > p { font-size: 12px; font-weight: 400; color: #566170 }
.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(290px, 100%), 1fr)); gap: 8px 32px; margin-top: 6px }
.bars { display: grid; grid-template-columns: fit-content(35%) 1fr max-content; gap: 3px 8px; align-items: center; font-size: 12px }
.bars b { min-width: 48px; text-align: right }
.bar { display: flex; height: 12px }
.bar i { background: currentColor }
svg { display: block; width: 100% }
path { fill: none; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round }
text { fill: #566170; font-size: 12px }
text.end { text-anchor: end }
text.middle { text-anchor: middle }
text.title { fill: #1d2733; font-weight: 600 }
path.area { fill: currentColor; stroke: none; shape-rendering: crispEdges }
path.line { stroke-width: 1.6 }
path.dot { stroke-width: 6; filter: drop-shadow(0 0 1px #fff) }
path.mark { stroke-width: 1.5; stroke-linecap: butt }
path.boundary { color: #fff; stroke-width: 1.4; stroke-linecap: butt }
.grid { color: #ebe9e3 }
.axis { color: #98a0aa }
.split { color: #1f6fd0 }
.merge { color: #0b8f62 }
.main { color: #27394f }
.accent { color: #e0762c }
.faint { color: #b4bcc6 }
.heat0 { color: #e3e6ea }
.heat1 { color: #f3e9c8 }
.heat2 { color: #fadb8e }
.heat3 { color: #fbc169 }
.heat4 { color: #f79e50 }
.heat5 { color: #ef7440 }
.heat6 { color: #d43f30 }
.heat7 { color: #a81c2e }
)css";

}  // namespace regiondb::cli::simulate

import { strToU8, zipSync } from 'fflate';

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

function cellXml(cell, place) {
  if (cell === '') return '';
  if (Number.isFinite(Number(cell))) return `<c r="${place}"><v>${cell}</v></c>`;
  const days =
    /^\d{4}-\d\d-\d\d( \d\d:\d\d)?$/.test(cell) && Date.parse(`${cell.replace(' ', 'T')}Z`) / 864e5;
  if (days) return `<c r="${place}" s="1"><v>${days + 25_569}</v></c>`;
  return `<c r="${place}" t="inlineStr"><is><t>${cell.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</t></is></c>`;
}

/** The XML parts of a workbook whose cells have types, as a spreadsheet would give them to this text. */
export function workbookParts(rows) {
  const lines = rows.map((cells, i) => {
    const xml = cells.map((cell, j) => cellXml(cell, `${String.fromCodePoint(65 + j)}${i + 1}`));
    return `<row r="${i + 1}">${xml.join('')}</row>`;
  });
  return {
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="rId1" Type="${RELATIONS}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="rId2" Type="${RELATIONS}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${MAIN}><dimension ref="A1"/><sheetData>${lines.join('')}</sheetData></worksheet>`,
  };
}

export const zipped = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])), {
    mtime: '2027-01-04',
  });

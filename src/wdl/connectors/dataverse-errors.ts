/** The codes in the errors of the Dataverse Web API, which its connector passes on to a flow. */
export const ERROR_CODES = {
  noSuchRow: "0x80040217",
  duplicateRow: "0x80040237",
  duplicateKey: "0x80060892",
  versionMismatch: "0x80060882",
  expiredToken: "0x80044352",
};

// Intl knows how a currency is written, but not which one a region uses.

/** ISO 4217's code for "no currency". */
export const NO_CURRENCY = "XXX";

/** Each begins with the code of its region. */
const NATIONAL_CURRENCIES = `
  AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP
  CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD
  IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR
  MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD
  SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST YER ZAR ZMW`;

const SHARED_CURRENCIES = {
  AUD: "CC CX KI NF NR TV",
  CHF: "LI",
  DKK: "FO GL",
  EUR: "AD AT AX BE BG BL CY DE EE ES FI FR GF GP GR HR IE IT LT LU LV MC ME MF MQ MT NL PM PT RE SI SK SM VA XK YT",
  GBP: "GG IM JE",
  ILS: "PS",
  NZD: "CK NU PN TK",
  USD: "AS BQ EC FM GU IO MH MP PR PW SV TC TL UM VG VI ZW",
  XAF: "CF CG CM GA GQ TD",
  XCD: "AG AI DM GD KN LC MS VC",
  XOF: "BF BJ CI GW ML NE SN TG",
  XPF: "NC PF WF",
  ZAR: "LS",
};

export function currencyOf(region: string | undefined): string {
  if (region === undefined) return NO_CURRENCY;
  const shared = Object.entries(SHARED_CURRENCIES).find(([, regions]) => regions.includes(region))?.[0];
  return shared ?? NATIONAL_CURRENCIES.split(/\s+/).find((code) => code.startsWith(region)) ?? NO_CURRENCY;
}

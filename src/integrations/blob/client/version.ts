import type { BlobHTTPHeaders, BlobProperties } from "@azure/storage-blob";

/** What a blob says about itself, and a copy of it should too. */
export interface Labels {
  blobHTTPHeaders?: BlobHTTPHeaders;
  metadata?: Record<string, string>;
}

/** One version of a blob. */
export interface BlobVersion extends Labels {
  name: string;
  /** In quotes. */
  etag: string;
  size: number;
  createdAt: number | null;
  modifiedAt: number;
  /** Data Lake keeps a directory as an empty blob. */
  isDirectory: boolean;
  /** Until the service has ended a copy, the blob is there without its content. */
  isBeingCopied: boolean;
}

type Properties = { [Name in keyof Omit<BlobProperties, "accessTier" | "archiveStatus">]?: BlobProperties[Name] };

/** A listing and a look at one blob give the same version, although only the look puts the ETag in quotes. */
export function versionOf(name: string, properties: Properties, metadata: Labels["metadata"] = {}): BlobVersion {
  return {
    name,
    etag: `"${properties.etag?.replaceAll('"', "")}"`,
    size: properties.contentLength ?? 0,
    createdAt: properties.createdOn?.getTime() ?? null,
    modifiedAt: properties.lastModified?.getTime() ?? 0,
    isDirectory: name.endsWith("/") || metadata.hdi_isfolder === "true",
    isBeingCopied: properties.copyStatus === "pending",
    metadata,
    blobHTTPHeaders: {
      blobContentType: properties.contentType,
      blobContentEncoding: properties.contentEncoding,
      blobContentLanguage: properties.contentLanguage,
      blobContentDisposition: properties.contentDisposition,
      blobCacheControl: properties.cacheControl,
    },
  };
}

import { Link } from "@tanstack/react-router";
import type { ApiEffect } from "../../api/types.ts";
import { StateBadge } from "../../components/badge.tsx";
import type { Column } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";

export const keyOfEffect = ({ scope, key }: ApiEffect): string => JSON.stringify([scope, key]);

export const EFFECT_COLUMNS: Column<ApiEffect>[] = [
  {
    name: "Key",
    kind: "main",
    cell: ({ scope, key }) => (
      <Link to="/ledger/effect" search={{ scope, key }}>
        <Text>{key}</Text>
      </Link>
    ),
  },
  { name: "Scope", cell: ({ scope }) => <Text>{scope}</Text> },
  { name: "Status", cell: ({ status }) => <StateBadge state={status} /> },
  { name: "Claimed by", kind: "wide", cell: ({ owner }) => <Text mono>{owner}</Text> },
  { name: "Changed", cell: ({ updatedAt }) => <Age>{updatedAt}</Age> },
];

"""Seeded random SQL over tables of edge values. Each query has one right answer, whatever the row order."""

import random
import re

LITERALS = {
    "int": ["0", "1", "-1", "2", "3", "7", "-5", "100", "2147483647", "-2147483648"],
    "long": ["0L", "1L", "-3L", "7L", "4294967296L", "9223372036854775807L", "-9223372036854775808L"],
    # Their sums are exact, so the order of additions cannot show.
    "double": ["0.0D", "1.5D", "-2.5D", "0.25D", "1024.0D", "1.0E7D", "double('NaN')", "double('-Infinity')"],
    "decimal": ["0.00", "1.50", "-2.25", "0.05", "12345.67", "99999999.99", "-0.01"],
    "text": [
        "''",
        "' '",
        "'a'",
        "'Abc'",
        "'a,b,,c'",
        "' pad '",
        "'12'",
        "'-7.5'",
        "'größe'",
        "'東京'",
        "'2024-02-29'",
        "'true'",
    ],
    "bool": ["true", "false"],
    "date": [
        "DATE'1970-01-01'",
        "DATE'2024-02-29'",
        "DATE'2023-12-31'",
        "DATE'1969-12-31'",
        "DATE'2021-01-03'",
    ],
    "time": [
        "TIMESTAMP'1970-01-01 00:00:00'",
        "TIMESTAMP'2024-02-29 23:59:59.999999'",
        "TIMESTAMP'2023-03-26 01:30:00'",
        "TIMESTAMP'1969-07-20 20:17:40.5'",
    ],
    "list": [
        "array(1, 2, 3)",
        "array(3, NULL, 3)",
        "array(-1)",
        "cast(array() AS array<int>)",
        "array(7, 0, 2, 1)",
    ],
}
SQL_TYPES = {
    "int": "int",
    "long": "bigint",
    "double": "double",
    "decimal": "decimal(10,2)",
    "text": "string",
    "bool": "boolean",
    "date": "date",
    "time": "timestamp",
    "list": "array<int>",
}
COLUMNS = {
    "int": "i",
    "long": "l",
    "double": "d",
    "decimal": "m",
    "text": "s",
    "bool": "b",
    "date": "dt",
    "time": "ts",
    "list": "a",
}
TYPES = list(LITERALS)

# {int} is any expression of that type, {small} a small number, and {same} one of the type being made.
SHAPES = {
    "int": """
        ({int} + {int}); ({int} - {int}); ({int} * {small}); ({int} % {int}); pmod({int}, {int}); (- {int});
        abs({int}); ({int} & {int}); ({int} ^ {int}); shiftleft({int}, {small}); length({text});
        instr({text}, {text}); ascii({text}); locate({text}, {text}, {small}); levenshtein({text}, {text});
        year({date}); dayofweek({date}); weekofyear({date}); dayofyear({date}); quarter({time});
        hour({time}); datediff({date}, {date}); size({list}); array_max({list}); try_element_at({list}, 2);
        get({list}, {small}); hash({any}); try_cast({text} AS int); cast({long} AS int);
        try_cast({double} AS int); cast({decimal} AS int); cast({bool} AS int); try_add({int}, {int});
        round({int}, -1); bit_count({int}); aggregate({list}, 0, (x, y) -> x + y); octet_length({text});
        find_in_set({text}, {text})""",
    "long": """
        ({long} + {int}); ({long} - {long}); ({long} DIV {int}); ({long} % {long});
        try_multiply({long}, {long}); floor({double}); ceil({double}); unix_timestamp({time});
        unix_micros({time}); xxhash64({any}); cast({int} AS bigint); cast({time} AS bigint);
        array_position({list}, {int}); crc32({text}); timestampdiff(HOUR, {time}, {time});
        timestampdiff(MONTH, {time}, {time}); shiftright({long}, {small}); factorial({small})""",
    "double": """
        ({double} + {int}); ({double} * {double}); ({double} - {decimal}); try_divide({int}, {int});
        ({long} / {double}); sqrt({double}); abs({double}); round({double}, {small}); bround({double});
        signum({double}); nanvl({double}, {double}); try_cast({text} AS double); cast({decimal} AS double);
        cast({long} AS double); months_between({date}, {time}); rint({double}); ({double} % {double});
        cast(cast({int} AS float) AS double)""",
    "decimal": """
        ({decimal} + {decimal}); ({decimal} - {int}); ({decimal} * {decimal});
        try_divide({decimal}, {decimal}); ({decimal} % {decimal}); round({decimal}, 1);
        bround({decimal}, 1); floor({decimal}); ceil({decimal}); abs({decimal});
        try_cast({double} AS decimal(8,3)); try_cast({text} AS decimal(6,1)); cast({int} AS decimal(12,1));
        ({long} * {decimal})""",
    "text": """
        cast({any} AS string); upper({text}); lower({text}); initcap({text}); trim({text}); reverse({text});
        ({text} || {text}); substring({text}, {small}, {small}); left({text}, {small});
        right({text}, {small}); lpad({text}, {small}, {text}); rpad({text}, 6, '*');
        repeat({text}, {small}); replace({text}, {text}, {text}); translate({text}, 'abc', 'X');
        concat_ws('-', {text}, {text}); substring_index({text}, ',', {small}); split_part({text}, ',', 2);
        hex({int}); md5({text}); regexp_replace({text}, '[a-c]+', '<$0>');
        regexp_extract({text}, '([0-9]+)', 1); date_format({time}, 'yyyy/MM/dd EEE hh:mm a');
        format_number({decimal}, 1); array_join({list}, '+', 'n'); to_json(named_struct('v', {any}));
        soundex({text}); bin({long}); typeof({any}); cast(split({text}, ',') AS string);
        base64(cast({text} AS binary)); overlay({text}, 'xy', 2)""",
    "bool": """
        ({bool} AND {bool}); ({bool} OR {bool}); (NOT {bool}); ({any} IS NULL); ({int} < {long});
        ({int} = {double}); ({double} >= {double}); ({decimal} > {int}); ({text} < {text});
        ({text} <=> {text}); ({date} <= {time}); ({list} = {list}); ({int} IN (1, 2, {int}));
        ({text} NOT IN ('a', {text})); ({decimal} BETWEEN {int} AND {decimal}); ({text} LIKE '%a%');
        ({text} RLIKE '^[A-Z]'); contains({text}, {text}); startswith({text}, {text}); isnan({double});
        array_contains({list}, {int}); exists({list}, x -> x > {int}); arrays_overlap({list}, {list});
        try_cast({text} AS boolean); cast({int} AS boolean)""",
    "date": """
        date_add({date}, {small}); ({date} - {small}); add_months({date}, {small}); last_day({date});
        next_day({date}, 'Mon'); trunc({date}, 'MM'); trunc({date}, 'WEEK'); to_date({time});
        try_cast({text} AS date); ({date} + INTERVAL 1 YEAR)""",
    "time": """
        cast({date} AS timestamp); date_trunc('HOUR', {time}); date_trunc('QUARTER', {time});
        ({time} + INTERVAL 36 HOURS); ({time} - INTERVAL 1 MONTH); timestamp_seconds({int});
        from_utc_timestamp({time}, 'Europe/Paris'); to_utc_timestamp({time}, 'America/New_York');
        try_to_timestamp({text}); timestampadd(DAY, {small}, {time})""",
    "list": """
        array({int}, {int}); sort_array({list}); array_distinct({list}); reverse({list});
        concat({list}, {list}); array_union({list}, {list}); array_except({list}, {list});
        array_intersect({list}, {list}); array_remove({list}, {int}); array_append({list}, {int});
        slice({list}, 2, 2); filter({list}, x -> x < {int}); transform({list}, (x, n) -> x % 5 + n);
        sequence(1, {small}); array_compact({list}); zip_with({list}, {list}, (x, y) -> coalesce(x, y))""",
}
COMMON_SHAPES = """
        coalesce({same}, {same}); if({bool}, {same}, {same}); CASE WHEN {bool} THEN {same} END;
        nullif({same}, {same}); greatest({same}, {same}); least({same}, {same})"""
AGGREGATES = """
        count(*); count({any}); count(DISTINCT {key}); sum({int}); sum(DISTINCT i); try_sum(l); sum(d);
        sum({decimal}); avg(i); avg({decimal}); min({key}); max({key}); count_if({bool}); bool_and({bool});
        bool_or({bool}); bit_xor({int}); sort_array(collect_list({key})); sort_array(collect_set({key}));
        max_by({key}, id); median(i); percentile(m, 0.25); sum({int}) FILTER (WHERE {bool})"""
FRAMED = """
        count({any}); sum({int}); sum(m); avg(i); min({key}); max({key}); first({any}); last({any}, true);
        collect_list({key})"""
FRAMES = [
    "",
    "ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING",
    "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING",
    "ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
    "ROWS BETWEEN 2 FOLLOWING AND 3 FOLLOWING",
]
UNFRAMED = "row_number(); ntile(3); lag({any}); lead({int}, 2, 0); nth_value({any}, 2)"
TIED = "rank(); dense_rank(); percent_rank(); cume_dist(); count(*); sum(i)"
JOINS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LEFT SEMI JOIN", "LEFT ANTI JOIN"]
KEY_TYPES = ["int", "long", "decimal", "text", "bool", "date", "time"]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def value(self, kind):
        return (
            f"cast(NULL AS {SQL_TYPES[kind]})" if self.random.random() < 0.15 else self.pick(LITERALS[kind])
        )

    def table(self, name, rows):
        values = [
            ", ".join([str(row), *(f"cast({self.value(kind)} AS {SQL_TYPES[kind]})" for kind in TYPES)])
            for row in range(rows)
        ]
        return (
            f"CREATE TEMP VIEW {name} (id, {', '.join(COLUMNS.values())}) AS VALUES ({'), ('.join(values)})"
        )

    def fill(self, shapes, depth, table="", same=None):
        def part(match):
            if match[1] == "small":
                return str(self.random.randint(-2, 5))
            kind = {"same": same, "any": self.pick(TYPES), "key": self.pick(KEY_TYPES)}.get(
                match[1], match[1]
            )
            return self.expression(kind, depth - 1, table)

        return re.sub(r"\{(\w+)\}", part, self.pick(shapes.split(";")).strip())

    def expression(self, kind, depth, table=""):
        if depth <= 0 or self.random.random() < 0.15:
            return table + COLUMNS[kind] if self.random.random() < 0.8 else self.value(kind)
        return self.fill(COMMON_SHAPES if self.random.random() < 0.15 else SHAPES[kind], depth, table, kind)

    def key(self, table="", kind=None):
        """Never a constant, which GROUP BY and ORDER BY might take for a position."""
        kind = kind or self.pick(KEY_TYPES)
        column = table + COLUMNS[kind]
        return self.pick([column, column, f"coalesce({column}, {self.value(kind)})"])

    def projection(self):
        where = f" WHERE {self.expression('bool', 2)}" if self.random.random() < 0.3 else ""
        return f"SELECT id, {self.expression(self.pick(TYPES), 3)} AS v FROM t{where}"

    def aggregation(self):
        values = ", ".join(f"{self.fill(AGGREGATES, 2)} AS v{n}" for n in range(self.random.randint(1, 2)))
        key = self.key()
        return self.pick(
            [
                f"SELECT {values} FROM t WHERE {self.expression('bool', 1)}",
                f"SELECT {key} AS k, {values} FROM t GROUP BY 1",
                f"SELECT {key} AS k, {values} FROM t GROUP BY 1 HAVING count(*) > 1",
                f"SELECT b, dt, grouping_id() AS g, count(*) AS n, max({key}) AS v "
                f"FROM t GROUP BY {self.pick(['ROLLUP', 'CUBE'])}(b, dt)",
            ]
        )

    def join(self):
        kind, join = self.pick(KEY_TYPES), self.pick(JOINS)
        condition = f"{self.key('t.', kind)} {self.pick(['=', '=', '=', '<=>', '<'])} {self.key('u.', kind)}"
        if self.random.random() < 0.4:
            condition += f" AND {self.expression('bool', 1, self.pick(['t.', 'u.']))}"
        side = "t." if "SEMI" in join or "ANTI" in join else "u."
        hint = self.pick(["", "/*+ MERGE(u) */ ", "/*+ SHUFFLE_HASH(u) */ "])
        where = f" WHERE {self.expression('bool', 1, side)}" if self.random.random() < 0.3 else ""
        columns = f"t.id, {side}id AS other, {self.key(side)} AS v"
        return f"SELECT {hint}{columns} FROM t {join} u ON {condition}{where}"

    def window(self):
        partition = self.pick(["", f"PARTITION BY {self.key()} "])
        order = f"{self.key()} {self.pick(['ASC', 'DESC'])} NULLS {self.pick(['FIRST', 'LAST'])}"
        call = self.pick(
            [
                f"{self.fill(FRAMED, 1)} OVER ({partition}ORDER BY {order}, id {self.pick(FRAMES)})",
                f"{self.fill(UNFRAMED, 1)} OVER ({partition}ORDER BY {order}, id)",
                f"{self.fill(TIED, 1)} OVER ({partition}ORDER BY {order})",
                f"sum(id) OVER ({partition}ORDER BY m {self.pick(['ASC', 'DESC'])} "
                "RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)",
            ]
        )
        return f"SELECT id, {call} AS v FROM t ORDER BY id"

    def combination(self):
        kind = self.pick(KEY_TYPES)
        ours, theirs = self.key("t.", kind), self.key("u.", kind)
        negation = self.pick(["", "NOT "])
        operator = f"{self.pick(['UNION', 'INTERSECT', 'EXCEPT'])}{self.pick(['', ' ALL'])}"
        return self.pick(
            [
                f"SELECT {ours} AS v FROM t {operator} SELECT {theirs} FROM u",
                f"SELECT id FROM t WHERE {ours} {negation}IN "
                f"(SELECT {theirs} FROM u WHERE {self.expression('bool', 1, 'u.')})",
                f"SELECT id FROM t WHERE {negation}EXISTS (SELECT 1 FROM u WHERE {theirs} = {ours}) "
                f"OR {self.expression('bool', 1)}",
                f"SELECT id, (SELECT {self.pick(['count(*)', 'max(u.s)', 'sum(u.m)'])} "
                f"FROM u WHERE u.{COLUMNS[kind]} = {ours}) AS v FROM t",
                f"SELECT id, {ours} AS v FROM t ORDER BY v {self.pick(['ASC', 'DESC'])}, id LIMIT 5",
            ]
        )

    def query(self):
        kinds = [self.projection, self.aggregation, self.join, self.window, self.combination]
        return self.random.choices(kinds, weights=[55, 13, 11, 12, 9])[0]()


def batch(seed, queries):
    """The statements of one session. Odd seeds have ANSI mode off."""
    generator = Generator(seed)
    setup = [
        f"SET spark.sql.ansi.enabled = {'false' if seed % 2 else 'true'}",
        "SET spark.sql.shuffle.partitions = 2",
    ]
    return [
        *setup,
        generator.table("t", 12),
        generator.table("u", 7),
        *(generator.query() for _ in range(queries)),
    ]

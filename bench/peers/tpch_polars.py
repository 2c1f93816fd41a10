"""TPC-H on Polars, with the joins in the order of tpch.ts. A query's parameters name its tables."""

import datetime
import decimal
from typing import Any

import polars as pl
from polars import col

day = datetime.date.fromisoformat
revenue = col("l_extendedprice") * (1 - col("l_discount"))


def during(name: str, start: str, end: str, closed: Any = "left") -> Any:
    return col(name).is_between(day(start), day(end), closed)


def q1(lineitem: Any) -> Any:
    return (
        lineitem.filter(col("l_shipdate") <= day("1998-09-02"))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            qty=pl.sum("l_quantity"),
            base=pl.sum("l_extendedprice"),
            disc=revenue.sum(),
            charge=(revenue * (1 + col("l_tax"))).sum(),
            avg_qty=pl.mean("l_quantity"),
            avg_price=pl.mean("l_extendedprice"),
            avg_disc=pl.mean("l_discount"),
            n=pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


def q2(region: Any, nation: Any, supplier: Any, partsupp: Any, part: Any) -> Any:
    offers = (
        region.filter(r_name="EUROPE")
        .join(nation, left_on="r_regionkey", right_on="n_regionkey", coalesce=False)
        .join(supplier, left_on="n_nationkey", right_on="s_nationkey", coalesce=False)
        .join(partsupp, left_on="s_suppkey", right_on="ps_suppkey", coalesce=False)
        .join(
            part.filter(col("p_type").str.ends_with("BRASS"), p_size=15),
            left_on="ps_partkey",
            right_on="p_partkey",
            coalesce=False,
        )
    )
    return (
        offers.join(offers.group_by("p_partkey").agg(pl.min("ps_supplycost")), on=["p_partkey", "ps_supplycost"])
        .select("s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
        .sort("s_acctbal", "n_name", "s_name", "p_partkey", descending=[True, False, False, False])
        .head(100)
    )


def q3(customer: Any, orders: Any, lineitem: Any) -> Any:
    return (
        customer.join(orders, left_on="c_custkey", right_on="o_custkey", coalesce=False)
        .join(lineitem, left_on="o_orderkey", right_on="l_orderkey", coalesce=False)
        .filter(col("o_orderdate") < day("1995-03-15"), col("l_shipdate") > day("1995-03-15"), c_mktsegment="BUILDING")
        .group_by("l_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=revenue.sum())
        .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


def q4(orders: Any, lineitem: Any) -> Any:
    return (
        orders.filter(during("o_orderdate", "1993-07-01", "1993-10-01"))
        .join(
            lineitem.filter(col("l_commitdate") < col("l_receiptdate")),
            left_on="o_orderkey",
            right_on="l_orderkey",
            how="semi",
        )
        .group_by("o_orderpriority")
        .len()
        .sort("o_orderpriority")
    )


def q5(region: Any, nation: Any, customer: Any, orders: Any, lineitem: Any, supplier: Any) -> Any:
    return (
        region.join(nation, left_on="r_regionkey", right_on="n_regionkey", coalesce=False)
        .join(customer, left_on="n_nationkey", right_on="c_nationkey", coalesce=False)
        .join(orders, left_on="c_custkey", right_on="o_custkey", coalesce=False)
        .join(lineitem, left_on="o_orderkey", right_on="l_orderkey", coalesce=False)
        .join(supplier, left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"], coalesce=False)
        .filter(during("o_orderdate", "1994-01-01", "1995-01-01"), r_name="ASIA")
        .group_by("n_name")
        .agg(revenue=revenue.sum())
        .sort("revenue", descending=True)
    )


def q6(lineitem: Any) -> Any:
    discount = col("l_discount").is_between(decimal.Decimal("0.05"), decimal.Decimal("0.07"))
    return lineitem.filter(during("l_shipdate", "1994-01-01", "1995-01-01"), discount, col("l_quantity") < 24).select(
        (col("l_extendedprice") * col("l_discount")).sum()
    )


def q7(nation: Any, customer: Any, orders: Any, lineitem: Any, supplier: Any) -> Any:
    def trade(source: str, target: str) -> Any:
        return (
            customer.join(nation.filter(n_name=target), left_on="c_nationkey", right_on="n_nationkey", coalesce=False)
            .rename({"n_name": "cust_nation"})
            .join(orders, left_on="c_custkey", right_on="o_custkey", coalesce=False)
            .join(lineitem, left_on="o_orderkey", right_on="l_orderkey", coalesce=False)
            .join(supplier, left_on="l_suppkey", right_on="s_suppkey", coalesce=False)
            .join(nation.filter(n_name=source), left_on="s_nationkey", right_on="n_nationkey", coalesce=False)
            .rename({"n_name": "supp_nation"})
        )

    return (
        pl.concat([trade("FRANCE", "GERMANY"), trade("GERMANY", "FRANCE")])
        .filter(during("l_shipdate", "1995-01-01", "1996-12-31", "both"))
        .group_by("supp_nation", "cust_nation", l_year=col("l_shipdate").dt.year())
        .agg(revenue.sum())
        .sort("supp_nation", "cust_nation", "l_year")
    )


def q8(part: Any, lineitem: Any, supplier: Any, orders: Any, customer: Any, nation: Any, region: Any) -> Any:
    return (
        part.join(lineitem, left_on="p_partkey", right_on="l_partkey", coalesce=False)
        .join(supplier, left_on="l_suppkey", right_on="s_suppkey", coalesce=False)
        .join(orders, left_on="l_orderkey", right_on="o_orderkey", coalesce=False)
        .join(customer, left_on="o_custkey", right_on="c_custkey", coalesce=False)
        .join(nation, left_on="c_nationkey", right_on="n_nationkey", coalesce=False)
        .join(region, left_on="n_regionkey", right_on="r_regionkey", coalesce=False)
        .join(nation.rename({"n_name": "nation"}), left_on="s_nationkey", right_on="n_nationkey", coalesce=False)
        .filter(
            during("o_orderdate", "1995-01-01", "1996-12-31", "both"), r_name="AMERICA", p_type="ECONOMY ANODIZED STEEL"
        )
        .with_columns(
            o_year=col("o_orderdate").dt.year(),
            volume=revenue,
            brazil=pl.when(nation="BRAZIL").then(revenue).otherwise(0),
        )
        .group_by("o_year")
        .agg(pl.sum("brazil").cast(float) / pl.sum("volume").cast(float))
        .sort("o_year")
    )


def q9(part: Any, partsupp: Any, supplier: Any, lineitem: Any, orders: Any, nation: Any) -> Any:
    return (
        part.join(partsupp, left_on="p_partkey", right_on="ps_partkey", coalesce=False)
        .join(supplier, left_on="ps_suppkey", right_on="s_suppkey", coalesce=False)
        .join(lineitem, left_on=["p_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"], coalesce=False)
        .join(orders, left_on="l_orderkey", right_on="o_orderkey", coalesce=False)
        .join(nation, left_on="s_nationkey", right_on="n_nationkey", coalesce=False)
        .filter(col("p_name").str.contains("green"))
        .group_by("n_name", o_year=col("o_orderdate").dt.year())
        .agg((revenue - col("ps_supplycost") * col("l_quantity")).sum())
        .sort("n_name", "o_year", descending=[False, True])
    )


def q10(lineitem: Any, orders: Any, customer: Any, nation: Any) -> Any:
    return (
        lineitem.join(orders, left_on="l_orderkey", right_on="o_orderkey", coalesce=False)
        .join(customer, left_on="o_custkey", right_on="c_custkey", coalesce=False)
        .join(nation, left_on="c_nationkey", right_on="n_nationkey", coalesce=False)
        .filter(during("o_orderdate", "1993-10-01", "1994-01-01"), l_returnflag="R")
        .group_by("c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment")
        .agg(revenue=revenue.sum())
        .select("c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment")
        .sort("revenue", descending=True)
        .head(20)
    )


def q11(partsupp: Any, supplier: Any, nation: Any) -> Any:
    stock = (
        partsupp.join(supplier, left_on="ps_suppkey", right_on="s_suppkey", coalesce=False)
        .join(nation, left_on="s_nationkey", right_on="n_nationkey", coalesce=False)
        .filter(n_name="GERMANY")
        .with_columns(value=col("ps_supplycost") * col("ps_availqty"))
    )
    return (
        stock.group_by("ps_partkey")
        .agg(pl.sum("value"))
        .join(stock.select(least=pl.sum("value").cast(float) * 0.0001), how="cross")
        .filter(col("value") > col("least"))
        .drop("least")
        .sort("value", descending=True)
    )


def q12(orders: Any, lineitem: Any) -> Any:
    high = col("o_orderpriority").is_in(["1-URGENT", "2-HIGH"])
    return (
        orders.join(lineitem, left_on="o_orderkey", right_on="l_orderkey", coalesce=False)
        .filter(
            col("l_shipmode").is_in(["MAIL", "SHIP"]),
            col("l_commitdate") < col("l_receiptdate"),
            col("l_shipdate") < col("l_commitdate"),
            during("l_receiptdate", "1994-01-01", "1995-01-01"),
        )
        .group_by("l_shipmode")
        .agg(high=high.sum(), low=(~high).sum())
        .sort("l_shipmode")
    )


def q13(customer: Any, orders: Any) -> Any:
    return (
        customer.join(
            orders.filter(~col("o_comment").str.contains("special.*requests")),
            left_on="c_custkey",
            right_on="o_custkey",
            how="left",
        )
        .group_by("c_custkey")
        .agg(c_count=pl.count("o_orderkey"))
        .group_by("c_count")
        .len()
        .sort("len", "c_count", descending=True)
    )


def q14(lineitem: Any, part: Any) -> Any:
    promo = pl.when(col("p_type").str.starts_with("PROMO")).then(revenue).otherwise(0)
    return (
        lineitem.join(part, left_on="l_partkey", right_on="p_partkey", coalesce=False)
        .filter(during("l_shipdate", "1995-09-01", "1995-10-01"))
        .select(100 * promo.sum().cast(float) / revenue.sum().cast(float))
    )


def q15(lineitem: Any, supplier: Any) -> Any:
    totals = (
        lineitem.filter(during("l_shipdate", "1996-01-01", "1996-04-01"))
        .group_by("l_suppkey")
        .agg(revenue=revenue.sum())
    )
    return (
        supplier.join(totals, left_on="s_suppkey", right_on="l_suppkey", coalesce=False)
        .filter(col("revenue") == pl.max("revenue"))
        .select("s_suppkey", "s_name", "s_address", "s_phone", "revenue")
        .sort("s_suppkey")
    )


def q16(partsupp: Any, part: Any, supplier: Any) -> Any:
    return (
        partsupp.join(
            supplier.filter(col("s_comment").str.contains("Customer.*Complaints")),
            left_on="ps_suppkey",
            right_on="s_suppkey",
            how="anti",
        )
        .join(part, left_on="ps_partkey", right_on="p_partkey", coalesce=False)
        .filter(
            col("p_brand") != "Brand#45",
            ~col("p_type").str.starts_with("MEDIUM POLISHED"),
            col("p_size").is_in([49, 14, 23, 45, 19, 3, 36, 9]),
        )
        .group_by("p_brand", "p_type", "p_size")
        .agg(n=col("ps_suppkey").n_unique())
        .sort("n", "p_brand", "p_type", "p_size", descending=[True, False, False, False])
    )


def q17(lineitem: Any, part: Any) -> Any:
    lines = lineitem.join(part, left_on="l_partkey", right_on="p_partkey", coalesce=False).filter(
        p_brand="Brand#23", p_container="MED BOX"
    )
    return (
        lines.join(lines.group_by("l_partkey").agg(avg_qty=pl.mean("l_quantity")), on="l_partkey")
        .filter(col("l_quantity") < 0.2 * col("avg_qty"))
        .select(pl.sum("l_extendedprice").cast(float) / 7)
    )


def q18(customer: Any, orders: Any, lineitem: Any) -> Any:
    large = lineitem.group_by("l_orderkey").agg(pl.sum("l_quantity")).filter(col("l_quantity") > 300)
    return (
        orders.join(large, left_on="o_orderkey", right_on="l_orderkey", how="semi")
        .join(lineitem, left_on="o_orderkey", right_on="l_orderkey", coalesce=False)
        .join(customer, left_on="o_custkey", right_on="c_custkey", coalesce=False)
        .group_by("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice")
        .agg(pl.sum("l_quantity"))
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


def q19(lineitem: Any, part: Any) -> Any:
    def kind(brand: str, containers: list[str], quantity: int, size: int) -> Any:
        return (
            (col("p_brand") == brand)
            & col("p_container").is_in(containers)
            & col("l_quantity").is_between(quantity, quantity + 10)
            & col("p_size").is_between(1, size)
            & col("l_shipmode").is_in(["AIR", "AIR REG"])
            & (col("l_shipinstruct") == "DELIVER IN PERSON")
        )

    return (
        lineitem.join(part, left_on="l_partkey", right_on="p_partkey", coalesce=False)
        .filter(
            kind("Brand#12", ["SM CASE", "SM BOX", "SM PACK", "SM PKG"], 1, 5)
            | kind("Brand#23", ["MED BAG", "MED BOX", "MED PKG", "MED PACK"], 10, 10)
            | kind("Brand#34", ["LG CASE", "LG BOX", "LG PACK", "LG PKG"], 20, 15)
        )
        .select(revenue.sum())
    )


def q20(lineitem: Any, partsupp: Any, part: Any, supplier: Any, nation: Any) -> Any:
    shipped = (
        lineitem.filter(during("l_shipdate", "1994-01-01", "1995-01-01"))
        .group_by("l_partkey", "l_suppkey")
        .agg(pl.sum("l_quantity"))
    )
    excess = (
        partsupp.join(
            part.filter(col("p_name").str.starts_with("forest")), left_on="ps_partkey", right_on="p_partkey", how="semi"
        )
        .join(shipped, left_on=["ps_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"], coalesce=False)
        .filter(col("ps_availqty") > 0.5 * col("l_quantity"))
    )
    return (
        supplier.join(nation, left_on="s_nationkey", right_on="n_nationkey", coalesce=False)
        .filter(n_name="CANADA")
        .join(excess, left_on="s_suppkey", right_on="ps_suppkey", how="semi")
        .select("s_name", "s_address")
        .sort("s_name")
    )


def q21(lineitem: Any, supplier: Any, nation: Any, orders: Any) -> Any:
    late = lineitem.filter(col("l_receiptdate") > col("l_commitdate"))

    def suppliers(lines: Any, name: str) -> Any:
        return lines.group_by("l_orderkey").agg(col("l_suppkey").n_unique().alias(name))

    return (
        late.join(suppliers(lineitem, "all"), on="l_orderkey")
        .join(suppliers(late, "late"), on="l_orderkey")
        .join(supplier, left_on="l_suppkey", right_on="s_suppkey", coalesce=False)
        .join(nation, left_on="s_nationkey", right_on="n_nationkey", coalesce=False)
        .join(orders, left_on="l_orderkey", right_on="o_orderkey", coalesce=False)
        .filter(col("all") > 1, late=1, n_name="SAUDI ARABIA", o_orderstatus="F")
        .group_by("s_name")
        .len()
        .sort("len", "s_name", descending=[True, False])
        .head(100)
    )


def q22(customer: Any, orders: Any) -> Any:
    chosen = customer.with_columns(code=col("c_phone").str.slice(0, 2)).filter(
        col("code").is_in(["13", "31", "23", "29", "30", "18", "17"])
    )
    return (
        chosen.join(chosen.filter(col("c_acctbal") > 0).select(mean=pl.mean("c_acctbal")), how="cross")
        .filter(col("c_acctbal") > col("mean"))
        .join(orders, left_on="c_custkey", right_on="o_custkey", how="anti")
        .group_by("code")
        .agg(pl.len(), pl.sum("c_acctbal"))
        .sort("code")
    )
